"""`python -m threerows_cli` is `threerows`."""

from threerows_cli.main import main

if __name__ == "__main__":
    main(prog_name="threerows")
