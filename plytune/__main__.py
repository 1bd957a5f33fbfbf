"""The `plytune` command."""

from plytune.packages import prefer_own_packages


def main() -> None:
    prefer_own_packages()
    from plytune.cli import run

    run()


if __name__ == "__main__":
    main()
