"""The `ladder` command."""

import gc


def main() -> None:
    # A command makes many objects and few cycles. Collecting would cost a third of its time.
    gc.disable()
    from ladder.cli.app import app

    try:
        app(prog_name="ladder")
    finally:
        gc.freeze()  # Or the interpreter would collect on its way out.


if __name__ == "__main__":
    main()
