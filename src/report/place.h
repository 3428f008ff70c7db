// Where loops and operations are, in the user's source if that is known.
#pragma once

#include "program/subject.h"

typedef struct {
  Str file, path;        // to show, and to open
  uint32_t line, column; // 0 if there is no place
  bool is_system;        // the file is a header of the system
  Str inlined;           // a function of the system's that was inlined at this place, and holds it
  Str checksum;          // of the file as it was compiled, or empty
  bool is_in_input;      // the line is one of the module's own text
} Place;

bool source_is_system(const Unit *unit, Arena *arena, const SourcePlace *source);

// Without debug information, LLVM IR has no places of these two kinds.
Place place_of_op(Subject *subject, const Op *op);
Place place_of_loop(Subject *subject, const Loop *loop);
// The place of the loop, or failing that of its header in the input. If a compiler made the input,
// the user has not seen it, so the place of the function comes before that.
Place place_to_show(Subject *subject, const Loop *loop);
// Likewise, of the first operation in a block that has one.
Place place_of_block(Subject *subject, const Block *block);
Place place_of_function(Subject *subject);

LoopHistory loop_history(Subject *subject, const Loop *loop);
// `for`, `while`, `do`, `scf.for` and so on; `loop` if the input does not tell.
Str loop_keyword(Subject *subject, const Loop *loop);
// As in `f.2`: the function's linked name, and the loop's number in it.
Str loop_id(Subject *subject, const Loop *loop);

// `file:line`, fit for a terminal.
void place_print(Text *out, Place place);
