"""C and C++, which share headers and so each meet the types of the other."""
