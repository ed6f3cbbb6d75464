"""What any part may use: the cache, downloads, files, tables, weights, jobs and progress."""
