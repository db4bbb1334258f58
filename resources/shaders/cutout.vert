#include "lit.vert"
