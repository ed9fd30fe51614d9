libkmodmap(3)

# NAME

libkmodmap - say what is at a Linux kernel module address

# SYNOPSIS

*#include <kmodmap.h>*

Compile and link with *pkg-config --cflags --libs libkmodmap*. Under a prefix of your own, first
set *PKG_CONFIG_PATH* to its lib/pkgconfig and *LD_LIBRARY_PATH* to its lib.

# DESCRIPTION

The library does all that *kmodmap*(1) does. The header describes each type and field; this page
gives the rules that hold for all of them.

A context, *struct kmodmap*, stands for one boot of one kernel. Create it, name its inputs, then
ask. Inputs are read, and module files opened, when an answer first needs them.

The library keeps no state outside a context, prints nothing and never exits. A context belongs
to one thread at a time. It may start threads of its own to open many files, and joins them before
the call returns; only *kmodmap_read_ahead*() allows one that lasts longer. It uses the network only when given *KMODMAP_INPUT_DEBUGINFOD*.

# FUNCTIONS

## The context

*kmodmap_new*(), *kmodmap_free*(_map_)
	Create and destroy a context. With no inputs it describes the running system.

*kmodmap_set*(_map_, _input_, _value_)
	Name an input, with the syntax of the command's option of that name. The value is copied.
	Fails with *-EBUSY* after the first question.

*kmodmap_set_log*(_map_, _log_, _data_)
	Receive warnings: a missing file, an assumed trait, a recording that was cut off. Those
	with one cause come as one, so those of a text or a recording wait for its end.

*kmodmap_refresh*(_map_)
	Read the inputs again if they have changed, as when a module was unloaded, and change
	*kmodmap_epoch*(). Returns 1 if so and 0 if not, which costs little more than reading the module list.
	Without this call a context stays as it was. If it fails, each later question tries again.

*kmodmap_error*(_map_)
	Describe the last failure.

## Questions

*kmodmap_resolve_address*(_map_, _address_, _flags_, _answer_)++
*kmodmap_resolve*(_map_, _query_, _flags_, _answer_)
	Say what is at an address or a named place. An answer that is not *KMODMAP_STATUS_OK* is
	still a success, and its _reason_ gives the cause. Check _basis_ to tell certain answers
	from assumed ones. The same symbol always comes back as the same pointer, so a profiler can
	keep its counts by pointer.

*kmodmap_sections*(_map_, _modules_, _sections_)
	List the mapping table. Returns how many of the named modules could not be listed.

*kmodmap_next_sample*(_map_, _sample_)
	Read the recording's samples in time order. Between two calls, addresses resolve as of the
	last sample's time. Resolve frames with *KMODMAP_EXECUTED*, and all but the first also
	with *KMODMAP_RETURN_ADDRESS*, unless the answer before has _enters_interrupt_.

*kmodmap_profile_new*(_map_, _unit_, _flags_, _profile_), *kmodmap_profile_free*(_profile_)++
*kmodmap_profile_add*(_profile_, _sample_), *kmodmap_profile_tallies*(_profile_, _tallies_)
	Count samples by symbol, section, module, line or whole stack. Add each sample before you
	read the next.

*kmodmap_read_ahead*(_map_)
	Before the first sample, let the context read the file on a thread that runs between
	calls too. The child of a *fork*(2) must then not use the context. Warnings still come on
	the caller's thread.

*kmodmap_progress*(_map_)
	Say how much of the recording has been read, from 0 to 1; negative for a pipe.

*kmodmap_epoch*(_map_)
	Return a number that changes whenever an address may hold other code, as when a recording
	announces a BPF program. While it stays the same, a caller may keep what it made of an answer.

*kmodmap_verify*(_map_, _verdict_)
	Compare the computed layout with the kernel's own addresses.

*kmodmap_diagnose*(_map_, _perf_version_, _diagnosis_)
	Say which module code perf cannot name, and why.

## Text

*kmodmap_text_new*(_map_, _fd_, _name_, _text_), *kmodmap_text_free*(_text_)
	Read a log or a list of queries from a descriptor.

*kmodmap_text_resolve*(_text_, _flags_, _query_, _answer_)
	Answer the next query of a list.

*kmodmap_text_annotate*(_text_, _flags_, _line_, _length_)
	Give the next line of a trace, with its ending, and with its addresses named. What a text
	shows of its boot changes no other answer of the context.

*kmodmap_text_set_flush*(_text_, _flush_, _data_)
	Have a function called before each wait for input, to write out the answers so far. To
	follow a live system, wait there until the descriptor is readable, and then refresh.

## Dumps and guests

These need *KMODMAP_INPUT_VMCORE* or *KMODMAP_INPUT_QEMU*, and ask a guest anew each time.

*kmodmap_open_log*(_map_)
	Return the descriptor of a file with the kernel's log, as *dmesg* prints it. Give it to
	*kmodmap_text_new*() to have it annotated, and close it afterwards.

*kmodmap_cpus*(_map_, _cpus_)
	List the CPUs, each with its number and its program counter.

## Writing

*kmodmap_export*(_map_, _format_, _modules_, _directory_, _out_)
	Write a section map for gdb or perf, or linked ELF files. The script of
	*KMODMAP_EXPORT_GDB_FOLLOW* needs *kmodmap* in gdb's PATH.

*kmodmap_mend*(_map_, _directory_, _mended_)
	Write a copy of the recording that perf reads right, and list what was done.

*kmodmap_snapshot*(_map_, _directory_)
	Save a root that gives the same answers on another machine.

*kmodmap_remove_unfinished*(_map_)
	These three remove what they wrote if they fail. The library installs no signal handler:
	call this from yours, to leave nothing behind on Ctrl-C either.

# THE POSITION IN A RECORDING

Before the first sample is read, questions and exports are about the whole recording, and may read
all of it. From then on they are about the time of the last sample.

*kmodmap_diagnose*(), *kmodmap_mend*() and *kmodmap_snapshot*() read all samples from the first,
wherever the position was. Do not call them between samples: afterwards the first two leave the
position at the start, and the last at the end.

A pipe can be read only once, and a call that would have to go back fails with *-ESPIPE*. So read
a pipe's samples before you ask anything else.

# RETURN VALUE

A function that returns *int* gives a negative *errno* code on failure. Those that step through
samples or text return 1 for a result and 0 at the end. After *-ENOMEM*, free the context.

A number that is not known is *KMODMAP_UNKNOWN*, and such a string is NULL. Strings come from
untrusted files and may hold any byte but NUL: escape them before they reach a terminal.

# LIFETIMES

The library owns all that it returns.

[[ *Result*
:[ *Valid until*
|  An answer, its reason and its source
:  the next answer
|  A sample and its frames
:  the next sample
|  Sections, a verdict, a diagnosis, CPUs, what was mended
:  the next of these five
|  Tallies
:  the next call on their profile
|  Names of modules, sections, symbols, events and commands
:  the context is freed

# COMPATIBILITY

A program built against one release works with every later one. Later releases add functions,
values to the enums, and fields at the ends of structs. So do not allocate, copy or index these
structs, and give each *switch* a default. The header marks what is new in 1.1 and 1.2.

# EXAMPLE

_example.c_, a whole program, is installed with the documentation. This counts one process's
samples by symbol, with the checks left out:

```
struct kmodmap *map = kmodmap_new();

kmodmap_set(map, KMODMAP_INPUT_PERF, "perf.data");
kmodmap_profile_new(map, KMODMAP_BY_SYMBOL, 0, &profile);
while (kmodmap_next_sample(map, &sample) > 0)
	if (sample->pid == pid)
		kmodmap_profile_add(profile, sample);
kmodmap_profile_tallies(profile, &tallies);
for (; *tallies; tallies++)
	printf("%" PRIu64 " %s\\n", (*tallies)->self_samples, (*tallies)->symbol ?: "?");
kmodmap_profile_free(profile);
kmodmap_free(map);
```

# SEE ALSO

*kmodmap*(1)
