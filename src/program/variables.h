// The global variables of a whole program: who can change them, and the values that they hold.
#pragma once

#include "program/summary.h"

// Makes `program->variables`, and tells the link's readers what is known of each.
void variables_classify(WholeProgram *program);
// Once the effects of the ways in are known: those that write through pointers.
void variables_expose_escaped(WholeProgram *program);

// NULL unless the value is the address of a variable.
Variable *variable_at(const Value *address);
// As the reader of `unit` has it.
const Global *variable_global(WholeProgram *program, const LinkedUnit *unit, Variable *variable);
bool variable_initial_value(const Variable *variable, Arena *arena, uint64_t offset, uint32_t bytes,
                            Int *value);
// The variable whose address the initializer has at `*offset`, which becomes the addend; or NULL.
Variable *variable_initial_pointer(const WholeProgram *program, const Variable *variable,
                                   int64_t *offset);

// The variable that an access plainly lies in, and where; or NULL.
Variable *variable_accessed(const Op *access, Cells *cells);
void variable_note_store(WholeProgram *program, Variable *variable, CellValues values);
// The values that the cells of `values` ever hold; false if those are not known.
bool variable_values(WholeProgram *program, Variable *variable, CellValues *values);
// Ends a round in which every store was noted. Whether a new round could know more.
bool variables_keep_stores(WholeProgram *program);
