"""All that lanplay keeps on a laptop: its key, settings, journals, transcripts and log."""
