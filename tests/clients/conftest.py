import signal

# A shell starts a background job with Ctrl-C ignored. Children inherit that, and some of these tests interrupt theirs.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)
