"""The public functions: each checks its arguments and hands the job to the package that does it."""
