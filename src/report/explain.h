// How a loop's count was derived: its recurrences, the guards that were used, and each exit.
#pragma once

#include "program/subject.h"

void explain_loop(Subject *subject, const Loop *loop, StrVec *lines);
