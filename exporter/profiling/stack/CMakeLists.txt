# Headers only: the types that the rest of profiling passes around.
