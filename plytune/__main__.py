"""The `plytune` command."""

from plytune.packages import prefer_own_packages
from plytune.stopping import stopping_promptly


def main() -> None:
    with stopping_promptly():
        prefer_own_packages()
        from plytune.cli import run

        run()


if __name__ == "__main__":
    main()
