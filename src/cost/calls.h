// The cost of a function of a whole program, from the summaries of its callees.
#pragma once

#include "cost/summary.h"

// Sets `frame->cost`. A call within the frame's group takes one step, and is noted as recursive.
void frame_add_up(Frame *frame);
// What some of a callee's steps, as a formula of its summary, come to over all executions of a call
// whose number is known; or NULL. It assumes no more than the cost does, and grows no faster.
Expr frame_share_of_call(Frame *frame, const CostPart *part, const CallNode *callee, Expr steps);

// Whether every way on from the block aborts, throws or returns a null pointer, while some other
// way through the function does not.
bool is_on_failure_path(Frame *frame, const Block *block);

// NO_INDEX if the function is not in the group, which may be NULL.
uint32_t group_index(const NodeVec *group, const CallNode *node);
