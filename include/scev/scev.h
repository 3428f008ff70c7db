// libscev: what loops compute and how often they run.
//
// This is the whole interface. The rules for memory, errors and threads are in context.h.
#ifndef SCEV_SCEV_H
#define SCEV_SCEV_H

#include <scev/build.h>
#include <scev/context.h>
#include <scev/cost.h>
#include <scev/expand.h>
#include <scev/expr.h>
#include <scev/function.h>
#include <scev/module.h>
#include <scev/query.h>
#include <scev/report.h>
#include <scev/rewrite.h>

#endif
