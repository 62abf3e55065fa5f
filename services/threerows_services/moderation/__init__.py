"""Running a club: reports, what moderators do about them, the log of that, and sign-up codes."""
