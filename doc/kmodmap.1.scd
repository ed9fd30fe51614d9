KMODMAP(1)
; SPDX-License-Identifier: LGPL-2.1-or-later

# NAME

kmodmap - say what is at a Linux kernel module address

# SYNOPSIS

*kmodmap map* [_OPTION_]... [_MODULE_|_FILE_]...++
*kmodmap resolve* [_OPTION_]... [_QUERY_]...++
*kmodmap annotate* [_OPTION_]... [_FILE_]++
*kmodmap samples* [_OPTION_]...++
*kmodmap report* [_OPTION_]... [_MODULE_]...++
*kmodmap mend --output-dir* _DIR_ [_OPTION_]...++
*kmodmap diagnose* [*--perf* _FILE_] [_OPTION_]...++
*kmodmap export* [_OPTION_]... _FORMAT_ [_MODULE_]...++
*kmodmap log* *--vmcore* _FILE_|*--qemu* _SOCKET_ [_OPTION_]...++
*kmodmap cpus* *--vmcore* _FILE_|*--qemu* _SOCKET_ [_OPTION_]...++
*kmodmap snapshot* [_OPTION_]... _DIR_++
*kmodmap verify* [_OPTION_]...++
*kmodmap help* [_COMMAND_]

# DESCRIPTION

*kmodmap* gives the module, section, symbol, offset and source line of a kernel
address. It repeats the layout that the kernel's loader makes, so it needs only
the module files and their _bases_, the addresses that /proc/modules shows.
Given a VM or a dump, it reads the addresses from the kernel's memory.

This page is the reference. _README.md_ in the documentation folder leads to a
guide for each job.

Options and operands may come in any order, and options may precede the command.
*--* ends the options. Long options cannot be abbreviated.

# COMMANDS

## map

Prints a row for each section of the named modules or files; by default, of all
loaded modules. *--format svg* draws the sections in the file beside those in
memory, on a logarithmic scale. It marks code as _lost_ if *shares_text* is
*no*, and as _shifted_ if *.text* is not at the base.

From a kernel's memory, a module with no usable file still gets its rows,
without the columns that only the file can fill.

## resolve

Prints a row for each query, in input order. With none, it reads a query a line
from standard input, and answers each before it waits for the next. A query is:

_ADDRESS_
	In hex, with or without 0x. A word that reads as hex is an address.

_SYMBOL_[+_OFF_[/_SIZE_]] [_MODULE_]
	As in an oops, with the module in square brackets; without it, all are
	searched. It needs no base. _f_ also finds a compiler's _f.constprop.0_,
	_f.isra.0_ or _f.llvm.123_.

_SECTION_+_OFF_ [_MODULE_], \[_MODULE_]+_OFF_
	From the start of a section, or from the module's base.

A line of a log or debugger
	If it holds exactly one frame, as a RIP: line does. A link register, or a
	caller's frame that has a name, counts as a return address.

An offset is hex with 0x, and decimal without. A comment after a blank and # or
// is ignored, and _scripting.md_ says which whole lines are. If the chosen columns
leave out *reason*, the first five distinct reasons go to standard error.

## annotate

Copies _FILE_ or standard input, and names the kernel addresses in it. It puts
_symbol_+_offset_ in place of perf's [unknown], and appends
_symbol_+_offset_/_size_ [_module_] to a bare address in a trace. With *--lines*
it appends " at _file_:_line_" to a frame. All else passes through byte for byte,
but UTF-16 comes out as UTF-8. It keeps the number of lines, answers each as it
arrives, and changes nothing on a second pass. If frames get no name or line,
one message for each cause says how many and why.

It knows these texts, also behind the prefixes of dmesg, syslog, logcat or mail:

- *perf script*, *perf report*, bcc, bpftrace, ftrace, tracepoints and dropwatch
- oopses and warnings, with their program counter and link register
- KASAN, KMSAN, KCSAN, KFENCE, UBSAN, lockdep, SLUB, kmemleak, page_owner,
  ref_tracker, DMA debugging and /proc/vmallocinfo
- the backtraces of gdb, drgn and crash

A caller's frame gets the function and line of the call. A program counter, a
function pointer and the first or an interrupted frame of a stack are looked up
as they are. Do not indent the output of *perf script -F ip,sym*: it would then
read as one call chain. A line that was cut or wrapped gets no source line.
Frames that are marked as a guest's need the guest's *--root*, or *--guest*.

A regular file is read twice, so a late line such as Kernel Offset also serves
the earlier frames of its boot. From a pipe it serves only later ones.

## samples

Prints a row for each kernel frame of a perf recording, in time order. Frames
after the first are looked up as with *--return-address*, unless they were
interrupted. A frame in a module's data is *unmapped*. In a group that was
sampled by its leader (*:S*), each counter that has moved gives a sample.

*--format folded* prints each distinct stack once, for flame graph tools:
_comm_;_outermost_;...;_innermost_ _SAMPLES_. A sample with no kernel frame is
_comm_;[user], or _comm_;[guest] in a KVM guest. A frame with no symbol is
\[_module_] or [unknown].

## report

Prints the profile of a recording, the busiest row first. Two functions of one
name get a row each, and frames with no symbol share a row for each module.
With a _MODULE_, it prints only its rows, with their shares of the whole.

## mend

Copies the recording into *--output-dir*, which must be new or empty, so that an
unmodified perf, 5.9 or later, names every module frame. It prints a row for
each module that samples fell in, and exits with 0 even if some were left alone.

_DIR_/data
	The recording, uncompressed. User space is unchanged.

_DIR_/modules/_ID_/_NAME_.ko
	A module's code as one section at its run-time address, with DWARF if
	there was any. It cannot be loaded. _ID_ is the start of its own build ID.
	perf shows a later load as [_NAME_~2], and init code as [_NAME_~init].

_DIR_/kcore_dir/kallsyms
	The kernel's symbols, and the modules' in case _DIR_ is moved. It is left
	out, with a message, for a guest or if the kernel's symbols are needed and
	unknown. A moved _DIR_ then needs *perf buildid-cache -a* for names too.

## diagnose

Says which module code perf leaves [unknown] or misnames, why, and the command
that mends it. With *--perf* it counts samples; without, the functions of the
loaded modules that are at risk. The table shows the ten worst findings of each
cause. Other formats, and *--columns*, give every finding.

## export

Describes the named modules, or all loaded ones, to another tool. _FORMAT_ is:

*gdb*
	A script for gdb's *source* that loads each module at its addresses. Unless
	modules are named, it also loads the kernel at its KASLR offset. Sections
	with no known address are _parked_ from 0xdead000000000000 on, or on a
	32-bit kernel from 0x10000000, where a process may have memory of its own.

	Give *--output-dir* for the files that gdb cannot use as they are:
	compressed modules, those whose nonzero sh_addr would misplace their DWARF,
	and symbols that come from no ELF file.

*elf*
	_MODULE_.elf in *--output-dir*, linked at its run-time addresses, with
	symbols, code and DWARF. It lacks what the kernel patches: alternatives,
	static keys and calls, return thunks, ftrace's no-ops and the contents of
	PLTs. A call whose target is unknown or out of reach goes to a made-up
	_NAME_@plt. Operands that need a GOT, per-CPU data, freed init code or an
	unknown address are not relocated, and a message counts them.

*kallsyms*
	For *perf report --kallsyms* _FILE_ *--symfs* _EMPTY_DIR_. The empty
	folder matters: perf prefers any module file that it can reach.

*proc-modules*
	With *kallsyms*, for *perf kvm --guestmodules --guestkallsyms*. Each size
	is cut short at the next module, so that perf's mappings do not overlap.

*guestmount*
	Both as a tree for *perf kvm --guestmount*, under *--output-dir*, for
	*--guest*=_PID_. With this tree, perf 6.1 never names a module that is
	sampled before the guest's first sample in the kernel image.

## log

Prints the kernel's log from *--vmcore* or *--qemu*, as *dmesg* would, passed
through *annotate* and with its options.

## cpus

Prints a row for each CPU of *--vmcore* or *--qemu*, with what is at its program
counter. kdump leaves out a CPU that was offline or did not answer.

## snapshot

Saves the addresses, module files and debug files of the loaded modules in
_DIR_, as a root for *--root*. With *--perf* it saves only the modules that the
recording needs, and not the recording. _DIR_ must be new or empty. Only its
owner can read it, since it reveals kernel addresses. An answer that was
*assumed* stays so; only *--release* can still be given later.

## verify

Computes the layout from all but the kernel's section addresses, and compares it
with sysfs or kallsyms. The table is a whole bug report. Other formats, and
*--columns*, give only the sections that differ.

# INPUTS

Every command takes these. With none, it examines the running system, whose
kernel may show its addresses only to root. Logs, lists, kallsyms and recordings
may be compressed with gzip, xz or zstd.

*--root* _DIR_
	The system to examine: a snapshot, an unpacked sosreport or package, a
	mounted guest image or a sysroot. See *FILES*. Nothing of the host's /proc,
	/sys, /lib/modules or modprobe.d is then used.

*--proc-modules* _FILE_, *--kallsyms* _FILE_
	Saved copies of /proc/modules and /proc/kallsyms.

*--perf* _FILE_
	A recording, which gives module bases, build IDs, the release and BPF code.
	It may be a directory from *--threads* or *--kcore*, or *-* for standard
	input. Those of *perf inject*, perf 3.x and simpleperf are read too. For
	*samples*, *report* and *mend* it is ./perf.data by default.

*--guest*[=_PID_]
	Picks a guest in the recording, by the ID of its process on the host.

*--vmcore* _FILE_
	A dump of a kernel's memory: ELF as QEMU, libvirt and kdump write it, or
	makedumpfile's format, filtered, flattened or neither. It gives the release,
	the kernel's symbols, and each module's sections, build ID and symbols.

*--qemu* _SOCKET_
	The same from a running, hung or stopped guest, through a QMP socket that
	no other client holds. The guest is never written to, and is paused only if
	its modules or its log keep changing while they are read, or look damaged.

*--infer*
	Finds modules that no input has an address for, from the return addresses
	of a recording or a trace. A message gives each module, its base and the
	evidence. A recording needs call chains, and cannot be a pipe.

*--load* _FILE_@_ADDRESS_
	A module file at a base, taken to be the one that was loaded. Repeatable.

*--module-file* _FILE_
	The file of one module, with no base. It is used whatever release it was
	built for. If that is another than the running one and the module is not
	loaded here, the running system is not used. Repeatable.

*--module-dir* _DIR_, *--debug-dir* _DIR_
	More places to look for module and debug files. They need no depmod
	index. Repeatable.

*--release* _VERSION_
	The kernel release, when the inputs do not say.

*--vmlinux* _FILE_
	The symbols of the kernel image: ELF, System.map, or the packaged vmlinuz.
	They are moved by the KASLR offset that the other inputs show.

*--trait* _NAME_=_VALUE_
	States a fact about the kernel's loader that the inputs do not reveal.
	_layout.md_ lists them, and so does a wrong name. Repeatable.

*--debuginfod*
	Fetches missing debug files by build ID from the servers in
	*DEBUGINFOD_URLS*, through libdebuginfod.so.1. After a timeout it asks for
	no more. Without this option, nothing touches the network.

*resolve* and *annotate* check the module list whenever more text arrives from a
pipe or terminal, so a line is named by the modules that are loaded when it
arrives. A module that stays loaded keeps the file that was read for it. A
missing file is looked for again when the list changes. While an input cannot be
read, *resolve* answers *no-base* and goes on.

# OPTIONS

*--format* _FORMAT_
	*table* (the default), *tsv* or *json*; see *OUTPUT*. Also *svg* for
	*map*, and *folded* for *samples*.

*-o*, *--columns* _COLUMN_,...
	Prints just these columns, in this order. Naming *source_file* or
	*source_line* implies *--lines*; naming *inlines* implies *--inlines*.

*--return-address*
	For *resolve*: takes each address as a caller's frame. It looks up the
	byte before and prints the true offset, which may equal the size. If that
	byte is in no function, or ends no call in its module's file, it looks up
	the address itself.

*--lines*
	For *resolve*, *samples* and *annotate*: adds the source file and line.

*--inlines*
	Likewise, and adds the chain of inlined functions. In folded stacks, and in
	*report* by symbol or line, each inlined function is a frame of its own.

*--demangle*
	For *resolve*, *samples*, *annotate* and *report*: demangles Rust names.

*--replace*
	For *annotate*: also replaces the names that perf got wrong in modules.

*--all*
	For *annotate*: names every number that is the address of kernel or module
	code, in any text: hex of 8 digits or more, or decimal, signed or not. JSON
	and folded stacks stay valid; a JSON number that gets a name becomes a
	string. A pointer that a known message shows to be hashed is left alone. On
	a 32-bit kernel another number can fall into code by chance.

*--no-user*, *--user*
	For *samples --format folded*: leaves out the samples that have no kernel
	frame, or keeps them, which is the default.

*--follow*
	For *export gdb*: the script also keeps the map true as modules load and
	unload. It needs *--qemu* and a gdb with Python.

*--by* *symbol*|*section*|*module*|*line*
	For *report*: what a row stands for; *symbol* by default.

*--event* _NAME_
	For *samples* and *report*: only the samples of this event.

*--perf-version* _VERSION_
	For *diagnose*: the perf to model, such as 6.1. By default, the one that
	made the recording, or else the kernel's release.

*--output-dir* _DIR_
	For *mend* and *export*: where to put their files. It is made if it is
	missing, and no file in it is ever replaced. After an error or a signal,
	these and *snapshot* remove what they wrote. A run that is killed leaves a
	hidden .kmodmap-unfinished-\*, which the next run in that place removes.

*-h*, *--help*; *-V*, *--version*
	Show the help of the program or of a command, as *help* does; the version.

# OUTPUT

*table* is aligned, with a header and the handiest columns. It is for people,
and may change. *tsv* has no header, one tab between fields, and all columns in
the order below. *json* has an object a line, with all columns. Later versions
may add columns at the end.

Addresses, sizes and offsets are lower-case hex with 0x, and strings in JSON.
Counts, IDs, lines, times and percentages are decimal, and numbers in JSON. A
missing value is *-*, or *null*.

Each byte of a control character or of invalid UTF-8 is shown as \\xNN, so a row
is always one line. tsv also doubles a backslash. JSON has its own \\uNNNN for
control characters, and folded stacks have \\x3b for a semicolon.

Messages go to standard error, as does the progress of a long run on a terminal.

# COLUMNS

## Columns of map

*module*, *section*
	Their names; a module's has underscores.

*start*, *end*, *size*
	In memory; *end* is exclusive. Only a *resident* section has addresses.

*region*
	The part of the module's memory that holds it: *text*, *rodata*,
	*ro_after_init*, *data*, *init_text*, *init_rodata*, *init_data* or *percpu*.

*offset*, *file_offset*
	From the start of the region, and of the unpacked file.

*shares_text*
	*yes* if address minus file offset is the same as for *.text*, so that
	one mapping serves both; otherwise *no*.

*state*
	*resident*, *freed* (init of a live module) or *unplaced*.

*basis*, *module_file*
	See *BASIS*; and the file that was used.

## Columns of resolve

*input*, *address*, *status*
	The query, the address that it stands for, and its *STATUS*.

*module*
	Also *vmlinux* for the kernel image, and *bpf* and the like for generated
	code.

*section*, *section_offset*
	The section, and the distance from its start.

*symbol*, *offset*, *size*
	The nearest symbol at or below the address, the distance from it, and its
	size. Inner labels count and mapping symbols do not. No symbol reaches
	past the end of a function or section. Among aliases it is the one that
	the kernel prints, but the real name comes before *init_module* and
	*cleanup_module*. The /_SIZE_ of an oops, and of *annotate*, includes the
	padding up to the next symbol; a query may give either size.

*basis*, *reason*
	See *BASIS*. The reason is the cause of a status other than *ok*, and what
	to do next; or why the answer is *assumed*, unless that is for a trait.

*source_file*, *source_line*
	The innermost source position. Filled with *--lines*.

*inlines*
	Present only with *--inlines*. Each level from the innermost out, as
	"_function_ at _file_:_line_ <- ...". In JSON, an array of objects with
	*function*, *file* and *line*.

## Columns of samples

*sample*, *depth*
	The sample's position in the recording, from 0; and 0 for the sampled
	address, 1 for its caller, and so on.

*time*, *cpu*, *comm*, *pid*, *tid*
	When, in seconds with nine decimals, where and in which thread.

*event*, *period*
	The event, and how much of it the sample stands for.

Those of *resolve* follow, from *address* on.

## Columns of cpus

*cpu*, the kernel's number for it, and then those of *resolve* from *address* on.

## Columns of report

*event*, *self*, *total*
	The event, the period of the samples taken in this place, and of those that
	have it anywhere on their stack. Both are percentages of all the event's
	samples, user ones included. A recursive sample counts once.

*self_samples*, *total_samples*
	The same two, as numbers of samples.

*module*, *section*, *symbol*, *source_file*, *source_line*
	The place. What is finer than *--by* is missing, and the last two are
	present only with *--by line*.

## Columns of mend

*module*, *result*
	The module, if any input knows it, and *mended* or *left-alone*.

*samples*, *basis*
	How many samples have a frame there, and the weakest basis among them.

*file*, *reason*
	Where perf now finds the names; why it was left alone, or what it lacks.

## Columns of diagnose

*cause*
	*outside-mapping*: perf does not map the section, such as .noinstr.text.++
*shifted-text*: the loader put a PLT or the like before the code.++
*compression*: perf does not recognise a .ko.zst.++
*missing-file*: the file is not where perf looks.++
*wrong-file*: the file is of another build.++
*hidden-addresses*: the recording has no module addresses.++
*loaded-late*: the module was loaded after the recording began.++
*generated-code*: BPF or ftrace code that has no mapping of its own.

*effect*, *module*, *section*
	*unknown* or *misnamed*, and the code in question.

*share*, *affected*, *sampled*
	The samples that have a frame there, as a percentage and as a number, and
	those whose innermost frame is there. With no recording, the first two
	count functions.

*remedy*
	The command that mends it.

## Columns of verify

*module*, *section*, *computed*, *observed*
	The section, and its address as computed and as the kernel gives it.

*difference*, *basis*
	Observed minus computed, in hex with a sign; the computed address's basis.

*explanation*
	The *--trait* options that would make the two agree, if any would.

# STATUS

*ok*
	The symbol is known.

*no-symbol*
	The section is known, but this is padding, a PLT or a stripped file; or
	no symbol has the name that was asked for.

*no-file*
	The module's file was not found or could not be used. Try *--module-file*.

*wrong-file*
	The file's build ID, or a function's size, differs from the input's.
	Name the build that was loaded with *--module-file*.

*no-base*
	The kernel hid its addresses. Read them as root, or lower
	kernel.kptr_restrict.

*ambiguous*
	Two functions have that name: give the /_SIZE_ or the address. Or a line of
	a log has its address in another module than the inputs do. Or several
	modules or programs held the address in the course of a recording.

*unmapped*
	Nothing known lies at that address.

*invalid*
	The query has none of the forms, is a bare word that names no symbol, or
	has an offset past the symbol's end.

# BASIS

*observed*
	The kernel said so.

*computed*
	It follows from the file and the base.

*assumed*
	It also depends on something that the inputs do not reveal: a kernel
	option, the CPU, or which build of the module was loaded. The usual case
	was taken, and a message says how to settle it.

*inferred*
	Only with *--infer*: the module or its base follows from the frames
	themselves.

_evidence.md_ has the rules. A wrong answer that is *observed* or *computed* is a
bug. Please report it with the output of *kmodmap verify*.

# EXIT STATUS

*0*
	Done.

*1*
	*resolve* gave a status other than *ok*, or *verify* found a difference.

*2*
	Bad usage, unusable input, a failed write or too little memory. This
	includes a module named to *map* or *export* that could not be used (the
	others are still printed), and *verify* with nothing to compare.

A closed pipe ends the program without a message.

# ENVIRONMENT

*DEBUGINFOD_URLS*
	The servers for *--debuginfod*. See *debuginfod-client-config*(7) for the
	other variables that then apply.

*PERF_BUILDID_DIR*
	perf's build ID cache, which is searched for a recording's module files.
	By default it is *$HOME*/.debug.

*TMPDIR*
	Where a flattened dump is rearranged; /var/tmp by default.

# FILES

Whichever of these exist under the root are used:

```
proc/{modules,kallsyms,cpuinfo,cmdline,config.gz,version}
proc/sys/kernel/osrelease
sys/module/*/{sections,notes}
sys/kernel/notes
sys/devices/system/cpu/present
sys/devices/system/cpu/cpu0/regs/identification/revidr_el1
[usr/]lib/modules/RELEASE
usr/lib/debug
boot/{config,System.map,vmlinuz}-RELEASE
```

The first file that fits is used. Absolute paths below are inside the root.

A module's file
	*--load*, or a file named to *map* or *export*; *--module-file*;
	*--module-dir*; the depmod index; the path in the recording; the rest of
	lib/modules/_RELEASE_; perf's build ID cache; renamed files in those places.
	Failing that, its debug file stands in for it.

A module's debug file
	In each *--debug-dir* and *--module-dir*, by build ID or name; in
	/usr/lib/debug/.build-id; beside the module, in .debug there, or at its path
	under /usr/lib/debug, also by its .gnu_debuglink; anywhere in
	/usr/lib/debug/[usr/]lib/modules/_RELEASE_; renamed files in the first two;
	*--debuginfod*. A name may end in .debug, and then in .xz, .zst or .gz. The
	file also gives a stripped module its static functions.

The kernel's symbols
	*--vmlinux*; kallsyms; a file of that release in perf's cache, /boot,
	/[usr/]lib/modules/_RELEASE_ or /usr/lib/debug. Until the KASLR offset is
	known, a file that was not named is not used for addresses.

The kernel's DWARF
	*--vmlinux*; by build ID or as vmlinux[-_RELEASE_] in each *--debug-dir* and
	*--module-dir*, then in /usr/lib/debug;
	/[usr/]lib/modules/_RELEASE_/build/vmlinux; *--debuginfod*.

# EXAMPLES

```
kmodmap mend --perf perf.data --output-dir mended
kmodmap annotate --lines --module-file my.ko oops.txt
kmodmap resolve --lines 'svm_vcpu_enter_exit+0x29 [kvm_amd]'
kmodmap log --vmcore vmcore
```

# SEE ALSO

*libkmodmap*(3), *perf-report*(1), *perf-script*(1), *perf-kvm*(1), *gdb*(1)
