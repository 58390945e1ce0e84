"""Making recordings of samples. The C++ beside this replays them."""
