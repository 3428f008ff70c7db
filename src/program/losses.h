// Why a program does not bound a value: the call, the write or the way in that it comes from.
// This serves only the wording of a report.
#pragma once

#include "memory/memory.h"
#include "program/instance.h"

// Of the source; 0 if it is not known.
uint32_t instance_line(const Instance *instance, const Op *op);

// For the first symbol of `e` that the facts do not bound. The instance has a context.
LostBound loss_in_formula(const Instance *instance, Memory *memory, Facts *facts, Expr e);
// For a read that the loop's exits depend on and that may change while it runs.
LostBound loss_in_loop(const Instance *instance, Memory *memory, const Loop *loop);
