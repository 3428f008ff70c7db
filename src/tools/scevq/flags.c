// A flag that no list here names is passed on, and the entry is refused if our compiler does not
// honour it. So a gap in a list costs an answer, and never makes one wrong.
#include "tools/scevq/flags.h"

#include <string.h>

// ---- gcc and clang ----

static const char with_values[] =
    "-[ABDFGIJLTUelouxz] -M[FJQT] -X[a-z]* -include -include-pch -imacros -isystem -isystem-after "
    "-iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore -iwithsysroot -isysroot "
    "-imultilib -iframework -ivfsoverlay -cxx-isystem -target -arch -mllvm -framework -specs "
    "-wrapper -aux-info -dumpbase -dumpbase-ext -dumpdir -dependency-file -module-dir "
    "-fintrinsic-modules-path -serialize-diagnostic* --serialize-diagnostics -index-store-path "
    "-load -plugin -add-plugin -plugin-arg-* --param --sysroot --specs --std --config";

static const char *const long_names[][2] = {
    {"--output", "-o"},        {"--language", "-x"},       {"--define-macro", "-D"},
    {"--include", "-include"}, {"--undefine-macro", "-U"}, {"--include-directory", "-I"},
    {"--imacros", "-imacros"}};

static const char outputs[] =
    "-[CEHPScpsv] -CC -o* -x* -M* -d* -g -g[!c]* -gc[!c]* -pg -pipe -time -### -emit-* -aux-info* "
    "-save-temps* --save-temps* -save-stats* -coverage --coverage --compile --assemble "
    "--preprocess --debug* --verbose --*dependencies -*serialize-diagnostic* -index-store-path "
    "-integrated-as -no-integrated-* -no-canonical-prefixes -wrapper -mllvm -Xassembler "
    // linking
    "-[LTlz]* -[eru] -Xlinker -framework -static* --static -shared* -pie -no-pie -rdynamic "
    "-nostdlib -nostdlib++ -nostartfiles -nodefaultlibs -nolibc -*rtlib=* -*unwindlib=* "
    // warnings
    "-w -W* -R* -Q* -pedantic* --pedantic* --*warn*";

// These three lists leave out the "no-" that a flag may have after -f or -m.
static const char reports[] =
    "-f*diagnostics* -fmessage-length* -fmax-errors* -ferror-limit* -fshow-* -fansi-escape-codes "
    "-f*-backtrace-limit* -ftabstop* -ftrack-macro-expansion* -fpretty-templates -felide-type "
    "-fanalyzer* -fdump-* -fopt-info* -f*optimization-record* -f*-report* -ftime-trace* "
    "-fstack-usage -fcallgraph-info* -fverbose-asm -fsyntax-only -frecord-* -fident -fdebug-* "
    "-f*-debug* -fdwarf* -fvar-tracking* -femit-struct-debug-* -ffile-compilation-dir* "
    "-fworking-directory -fcanonical-system-headers -fcanon-prefix-map -frandom-seed* -fpch-* "
    "-fdeps-* -fuse-ld* -fuse-linker-plugin -flarge-source-files -fchecking* -fpreprocessed "
    "-fintegrated-* -faddrsig -freport-bug -fconcepts "
    // Instrumentation watches the program, and at most stops it.
    "-fsanitize* -fasan-* -f*profile* -f*coverage* -fcondition-coverage -finstrument-function* "
    "-fxray-* -fpatchable-function-entry* -fharden* -fstack-check* -fstack-clash-protection "
    "-fstack-limit* -fsplit-stack -fzero-call-used-regs* -fvtable-verify* -fstrub*";

static const char optimizations[] =
    "--param* -f*lto* -fwhole-program* -ftree-* -fipa-* -fsched* -fsel-sched-* -fselective-sched* "
    "-f*modulo-sched* -fgcse* -f*cse* -fira-* -flra-* -f*loop-* -f*unroll* -fpeel-loops "
    "-funswitch-loops -fsplit-loops -fsplit-paths -fsplit-wide-types* -fversion-loops-* "
    "-fgraphite* -f*vectorize -f*-cost-model* -falign-functions* -falign-jumps* -falign-labels* "
    "-falign-loops* -f*-function-alignment* -finline* -f*-inlining -fkeep-* -freorder-* "
    "-ftoplevel-reorder -funit-at-a-time -f*-sections -fsection-anchors -f*omit-frame-pointer "
    "-fdevirtualize* -foptimize-* -fexpensive-optimizations -fmerge-constants -fconserve-stack "
    "-fstack-reuse* -fshrink-wrap* -fcaller-saves -fcombine-stack-adjustments -fdefer-pop "
    "-fd[cs]e -f*-dce -flifetime-dse* -fcode-hoisting -fhoist-* -fcompare-elim -fcprop-registers "
    "-fcrossjumping -fthread-jumps -fjump-tables -fbit-tests -fif-conversion* -fivopts -free -fweb "
    "-fvpt -ftracer -fpeephole* -fbranch-* -fguess-branch-probability -fdelayed-branch -fssa-* "
    "-fauto-inc-dec -fforward-propagate -fisolate-erroneous-paths-* -flive-* -frename-registers "
    "-fpredictive-commoning -fprintf-return-value -fstdarg-opt -fstore-merging -fstrength-reduce "
    "-fregmove -fforce-addr -fallow-store-data-races -fstrict-volatile-bitfields -ffold-* "
    "-flate-combine-* -fzero-initialized-in-bss -fplt -fgnu-unique -ffixed-[a-z][0-9]* "
    "-fcall-saved-* -fcall-used-* -f*unwind-tables -fnothrow-opt -fenforce-eh-specs "
    "-fdeclone-ctor-dtor -fimplicit-inline-templates -fargument-* "
    "-fdelete-dead-exceptions";

// How instructions are chosen, laid out and hardened, which no C program can tell.
static const char code_generation[] =
    "-mtune=* -mfpu=auto -mthumb-interwork -mlong-calls -mlongcalls -mword-relocations "
    "-msched-prolog -mapcs* -mpoke-function-name -msingle-pic-base -mpic-* -mslow-flash-data "
    "-mpure-code -masm-syntax-unified -mfix-* -momit-leaf-frame-pointer -mindirect-branch* "
    "-mfunction-return=* -mharden-sls=* -mrecord-mcount -mnop-mcount -mfentry "
    "-m*stack-boundary=* -mskip-rax-setup -maccumulate-* -mpush-args -mstack-protector-guard* "
    "-mfp-ret-in-387 -mvzeroupper -mavx256-split-* -minline-* -mstringop-strategy=* "
    "-mmem*-strategy=* -malign-data=* -mbranch-cost=* -mtls-* -mcall-prologues -mrelax "
    "-mstrict-X -mshort-calls -mtiny-stack -msave-restore -msmall-data-limit=* -mexplicit-relocs "
    "-mriscv-attribute -misa-spec=* -mdiv -mfdiv -mtext-section-literals -mlong-double=32 "
    "-mfp16-format=ieee";

static const char of_one_file[] =
    "-[DUIF]* -include* -imacros* -isystem* -iquote* -idirafter* -iprefix* -iwith* -iframework* "
    "-cxx-isystem* --include-* -fmacro-prefix-map=* -fmodule-file=* -fmodule-name=*";

static const char plugins[] = "-fplugin* -fpass-plugin* -load -plugin* -add-plugin";

// ---- gfortran and rustc ----

// Checks, leniency that flang has anyway, and what only concerns instructions or linking.
static const char of_gfortran[] =
    "-J* -module-dir* -std=* --std* -pthread -m64 -msse* -mssse3 -mavx* -mfma -mbmi* -mpopcnt "
    "-mf16c -mfpmath=sse -mcmodel=* -mbranch-protection=* -fcheck* -fbounds-check -fbacktrace "
    "-ffpe-* -frange-check -fallow-* -ffree-line-length-* -fall-intrinsics -fcray-pointer "
    "-fdollar-ok -fmax-*-length=* -fmax-stack-var-size=* -fmax-array-constructor=* -frecursive "
    "-ffrontend-* -faggressive-function-elimination -fprotect-parens -fexternal-blas "
    "-fblas-matmul-limit=* -fsecond-underscore -finit-real=*nan -fstack-protector* "
    "-fcf-protection* -fvisibility* -fexceptions -fcommon -fmath-errno -ftrapping-math "
    "-fsemantic-interposition -fstrict-aliasing";

static const char rustc_with_values[] =
    "-[ACDFLWZlo] --cfg --check-cfg --extern --edition --crate-name --crate-type --emit --out-dir "
    "--target --sysroot --cap-lints --error-format --color --json --remap-path-prefix --codegen "
    "--allow --warn --deny --forbid";

static const char of_rustc[] =
    "-[ADFW]* -[Ogv] -o* --emit* --out-dir* --error-format* --color* --json* --remap-path-prefix* "
    "--allow* --warn* --deny* --forbid* -Copt-level* -Cdebuginfo* -Csplit-debuginfo* -Cstrip* "
    "-Clto* -Ccodegen-units* -Cincremental* -Csave-temps* -Cinstrument-* -Cprofile-*";

// ---- Sorting ----

typedef struct {
  Entry *entry;
  bool is_fortran;
  Flags flags;
  Words for_preprocessor, for_frontend; // from -Wp, -Xpreprocessor and -Xclang
  const char *level;                    // what follows the last -O
} Sorter;

typedef struct {
  const char *word, *value; // the value, if it is a word of its own
  const char *key;          // the two joined, and without the "no-" of -fno- and -mno-
} Flag;

static Flag take_flag(Entry *entry, const Words *words, size_t *next, const char *valued) {
  Flag flag = {.word = words->at[(*next)++]};
  size_t length = strcspn(flag.word, "=");
  for (size_t i = 0; i < sizeof long_names / sizeof *long_names; i++)
    if (length == strlen(long_names[i][0]) && !strncmp(flag.word, long_names[i][0], length)) {
      flag = (Flag){long_names[i][1], .value = flag.word[length] ? flag.word + length + 1 : NULL};
      break;
    }
  if (!flag.value && *next < words->count && matches(flag.word, valued))
    flag.value = words->at[(*next)++];
  flag.key = flag.word;
  if (flag.value)
    flag.key = words_add(&entry->strings, "%s%s", flag.word, flag.value);
  else if (matches(flag.word, "-[fm]no-*"))
    flag.key = words_add(&entry->strings, "%.2s%s", flag.word, flag.word + strlen("-fno-"));
  return flag;
}

static bool is_among(Flag flag, const char *patterns) {
  return matches(flag.key, patterns) || (flag.value && matches(flag.word, patterns));
}

static void put(Words *words, Flag flag, const char *before_each) {
  const char *const parts[] = {flag.word, flag.value};
  for (size_t i = 0; i < 2 && parts[i]; i++) {
    if (before_each)
      words_add(words, "%s", before_each);
    words_add(words, "%s", parts[i]);
  }
}

// The source is named anew, and any other file has an entry of its own or is for the linker.
static bool is_file(const Entry *entry, const char *word) {
  return *word != '-' && (!strcmp(file_name(word), file_name(entry->file)) ||
                          language_of_path(word) || matches(word, "*.[oasS] *.so *.so.* *.obj"));
}

static bool is_dropped(const Sorter *sorter, Flag flag) {
  // A precompiled header suits only the compiler that made it, but a build often names the text
  // too.
  if (is_among(flag, "-include-pch"))
    return words_match(&sorter->entry->arguments, "-include -include[!-]* --include --include=*");
  return is_file(sorter->entry, flag.word) || !strcmp(flag.word, "--") || is_among(flag, outputs) ||
         is_among(flag, reports) || is_among(flag, optimizations) ||
         is_among(flag, code_generation) || (sorter->is_fortran && is_among(flag, of_gfortran));
}

// `-Wp,-MD,FILE` names its file, where a plain -MD does not.
static void add_for_preprocessor(Sorter *sorter, const char *list) {
  char *rest = words_add(&sorter->entry->strings, "%s", list);
  for (const char *word; (word = strsep(&rest, ","));)
    words_add(&sorter->for_preprocessor, "%s", matches(word, "-MD -MMD") ? "-MF" : word);
}

// What a flag that is dropped also does to the meaning of the source.
static void keep_side_effects(Sorter *sorter, Flag flag) {
  Flags *flags = &sorter->flags;
  const char *value = flag.key + strcspn(flag.key, "=");
  if (matches(flag.word, "-fsanitize=address* -fsanitize=*[-,]address*"))
    words_add(&flags->own, "-D__SANITIZE_ADDRESS__");
  else if (matches(flag.word, "-fsanitize=*thread*"))
    words_add(&flags->own, "-D__SANITIZE_THREAD__");
  else if (matches(flag.word, "-ffile-prefix-map=*") && !sorter->is_fortran)
    words_add(&flags->own, "-fmacro-prefix-map%s", value);
  else if (is_among(flag, "-xf77*"))
    words_add(&flags->common, "-ffixed-form");
  if (is_among(flag, "-xf*-cpp-input"))
    words_add(&flags->common, "-cpp");
}

static void sort_flag(Sorter *sorter, Flag flag, const char *before_each) {
  Entry *entry = sorter->entry;
  if (matches(flag.word, "-Wp,*")) {
    add_for_preprocessor(sorter, flag.word + strlen("-Wp,"));
  } else if (flag.value && !strcmp(flag.word, "-Xpreprocessor")) {
    words_add(&sorter->for_preprocessor, "%s", flag.value);
  } else if (flag.value && !strcmp(flag.word, "-Xclang")) {
    words_add(&sorter->for_frontend, "%s", flag.value);
  } else if (matches(flag.word, "-Xclang=*")) {
    words_add(&sorter->for_frontend, "%s", flag.word + strlen("-Xclang="));
  } else if (matches(flag.word, "-O -O[0-9gsz]* -Ofast")) {
    sorter->level = flag.word + strlen("-O");
  } else if (matches(flag.word, "--optimize --optimize=*")) {
    sorter->level = strchr(flag.word, '=') ? strchr(flag.word, '=') + 1 : "";
  } else if (is_among(flag, plugins)) {
    entry->refusal = words_add(&entry->strings,
                               "'%s' loads a plugin, which could change the program", flag.word);
  } else if (is_among(flag, "-specs* --specs* -B* -imultilib*")) {
    put(&sorter->flags.for_build, flag, NULL);
  } else if (is_dropped(sorter, flag) || is_among(flag, "-ffile-prefix-map=*")) {
    keep_side_effects(sorter, flag);
  } else if (sorter->is_fortran && is_among(flag, "-I*")) { // flang runs in another directory
    words_add(&sorter->flags.own, "-I");
    words_add_path(&sorter->flags.own, entry->directory, flag.key + strlen("-I"));
  } else {
    put(is_among(flag, of_one_file) ? &sorter->flags.own : &sorter->flags.common, flag,
        before_each);
  }
}

static void sort_all(Sorter *sorter, const Words *words, const char *before_each) {
  for (size_t i = 0; i < words->count;)
    sort_flag(sorter, take_flag(sorter->entry, words, &i, with_values), before_each);
}

static void put_first(Words *words, Words *first) {
  words_add_all(first, words);
  words_free(words);
  *words = *first;
}

// The code stays unoptimized, so that its loops are the source's, but the source sees the level.
static void imitate_level(Sorter *sorter) {
  Words common = {0}, own = {0};
  if (strcmp(sorter->level, "0") && !sorter->is_fortran) {
    words_add(&own, "-D__OPTIMIZE__");
    if (!words_match(&sorter->entry->arguments, "-fno-inline"))
      words_add(&own, "-U__NO_INLINE__");
    if (matches(sorter->level, "s z"))
      words_add(&own, "-D__OPTIMIZE_SIZE__");
  }
  if (!strcmp(sorter->level, "fast"))
    words_add(&common, "-ffast-math");
  put_first(&sorter->flags.common, &common);
  put_first(&sorter->flags.own, &own);
}

static Flags flags_of_rustc(Entry *entry) {
  Flags flags = {0};
  bool is_optimized = false;
  for (size_t i = 0; i < entry->arguments.count;) {
    Flag flag = take_flag(entry, &entry->arguments, &i, rustc_with_values);
    if (is_among(flag, "-O -Copt-level=*"))
      is_optimized = !is_among(flag, "*=0");
    if (!is_file(entry, flag.word) && !is_among(flag, of_rustc))
      put(&flags.own, flag, NULL);
  }
  words_add(&flags.common, "-Cdebug-assertions=%s", is_optimized ? "off" : "on");
  return flags;
}

Flags flags_of(Entry *entry, const Language *language) {
  if (language == language_named("rust"))
    return flags_of_rustc(entry);
  Sorter sorter = {entry, language == language_named("fortran"), .level = "0"};
  // This is the order in which the drivers hand them on.
  sort_all(&sorter, &entry->arguments, NULL);
  sort_all(&sorter, &sorter.for_preprocessor, NULL);
  sort_all(&sorter, &sorter.for_frontend, "-Xclang");
  imitate_level(&sorter);
  words_free(&sorter.for_preprocessor);
  words_free(&sorter.for_frontend);
  return sorter.flags;
}

void flags_free(Flags *flags) {
  words_free(&flags->common);
  words_free(&flags->own);
  words_free(&flags->for_build);
}
