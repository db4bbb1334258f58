"""Sound output: the mixer and the SDL audio device."""
