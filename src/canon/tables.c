// The list of all pattern tables. For an operation, the tables are tried in this order.
#include "canon/pattern.h"

const Pattern *const pattern_tables[] = {
    NULL,
};
