"""What differs between Linux, Windows and macOS. No other code asks which system it runs on."""
