import signal


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # An interrupted import has no clean error.
    from biosift.frontends.cli import entry_point

    entry_point()


if __name__ == "__main__":
    main()
