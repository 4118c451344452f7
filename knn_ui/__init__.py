"""What the pages share: the frame, the sidebar, caches, figures and the launcher."""
