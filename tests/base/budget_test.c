#include "base/budget.h"
#include "base/limits.h"

#include <criterion/criterion.h>

LIMIT(FEW_STEPS, 10, "steps for a small task");
LIMIT(MANY_STEPS, 100, "steps for a large task");
LIMIT(FEW_THINGS, 3, "things");

Test(budget, an_inner_task_runs_out_before_the_outer_one) {
  Budget budget = {.task = UNLIMITED};
  Allowance top = budget_open(&budget, MANY_STEPS), outer = budget_open(&budget, FEW_STEPS);
  budget_spend(&budget, FEW_STEPS);
  cr_expect_not(budget_is_spent(&budget));
  budget_spend(&budget, 1);
  cr_expect(budget_is_spent(&budget));
  cr_expect_str_eq(budget_close(&budget, outer).unit, FEW_STEPS_UNIT);
  cr_expect_not(budget_is_spent(&budget));
  cr_expect_str_eq(budget_close(&budget, top).unit, FEW_STEPS_UNIT);
}

Test(budget, an_inner_task_does_not_outlast_the_outer_one) {
  Budget budget = {.task = UNLIMITED};
  budget_open(&budget, FEW_STEPS);
  Allowance outer = budget_open(&budget, MANY_STEPS);
  budget_spend(&budget, FEW_STEPS + 1);
  cr_expect(budget_is_spent(&budget));
  cr_expect_eq(budget_close(&budget, outer).most, FEW_STEPS);
}

Test(budget, a_limit_counts_only_for_the_task_that_reached_it) {
  Budget budget = {.task = UNLIMITED};
  Allowance outer = budget_open(&budget, MANY_STEPS);
  cr_expect(budget_exceeds(&budget, 4, FEW_THINGS));
  cr_expect_str_eq(budget_close(&budget, outer).unit, "things");
  outer = budget_open(&budget, MANY_STEPS);
  cr_expect_not(budget_exceeds(&budget, 3, FEW_THINGS));
  cr_expect_null(budget_close(&budget, outer).unit);
}
