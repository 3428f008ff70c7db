// The checksums that debug information records of source files.
#pragma once

#include "base/str.h"

// Whether `hex` is an MD5, SHA-1 or SHA-256 digest, as its length tells, but not that of `text`.
bool digest_differs(Str text, Str hex);
