"""What an exported file is made from. It must run on Python 3.8."""
