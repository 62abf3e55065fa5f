"""Table talk. It is no part of any log: lines live beside a stream for a while, and can be taken back."""
