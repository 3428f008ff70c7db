// The checks of one operation on its own.
#pragma once

#include "ir/ir.h"

// Its operands, results, edges and regions, whose blocks are known to end as they must.
void verify_op(Ir *ir, const Op *op);

// The message follows the name of the operation.
_Noreturn void verify_refuse(Ir *ir, const Op *op, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
