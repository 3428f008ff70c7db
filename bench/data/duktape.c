// A JavaScript engine.
#include "/usr/share/duktape/duktape.c"
