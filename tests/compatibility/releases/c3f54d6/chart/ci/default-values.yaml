# The defaults.
{}
