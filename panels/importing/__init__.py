"""File > Import: its questions, its report, and dropping a file on the window."""
