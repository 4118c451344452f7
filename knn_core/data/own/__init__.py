"""Users' own files as datasets: tables, ZIPs of images and NumPy archives."""
