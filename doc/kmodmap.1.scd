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
the module files and their base addresses: not vmlinux or the machine itself.
Given a VM or a dump, it reads all that from the kernel's memory. Each answer says what it rests on, and what cannot be known is
reported with its cause.

Options and operands may come in any order, and options may precede the command.
*--* ends the options. Long options cannot be abbreviated.

# COMMANDS

## map

Prints a row for each section of the named modules or module files; by default,
of all loaded modules.

*--format svg* draws each module's sections in the file beside the same sections
in memory. A box grows with the logarithm of its section's size. Code is marked
_lost_ if *shares_text* is *no*, and _shifted_ if *.text* is not at the module's
base. That is the layout's view of a single mapping; *diagnose* says what a
given version of perf makes of it.

From a kernel's memory, a module with no usable file still has a row for each
resident section, without the columns that only the file can fill.

## resolve

Prints a row for each query, in input order. With none, it reads a query a line
from standard input, and answers each line before it waits for the next, so it
works as a co-process. Blank lines, comments and shell prompts get no row. A
query is one of:

_ADDRESS_
	In hex, with or without 0x. A word that reads as hex is an address.

_SYMBOL_[+_OFF_[/_SIZE_]] [_MODULE_]
	As in an oops, with the module in square brackets. If it is left out, all
	are searched. This needs no base; without one, only *address* is missing.
	_f_ also finds a compiler's _f.constprop.0_, _f.isra.0_ or _f.llvm.123_.

_SECTION_+_OFF_ [_MODULE_]
	From the start of a module's section.

\[_MODULE_]+_OFF_
	From the module's base.

A line of a log or debugger
	If it holds exactly one frame, as a RIP: line does. A link register, or a
	caller's frame that has a name, counts as a return address. For a bare
	address of a caller, add *--return-address*.

An offset is hex with 0x, and decimal without, as bpftrace prints it. A comment
after a blank and # or // is ignored.

When more queries arrive from a pipe or terminal, the inputs are checked for
changes first, so a co-process follows modules as they are unloaded and loaded.

If the chosen columns leave out *reason*, the first five distinct reasons go to
standard error.

## annotate

Copies _FILE_ or standard input, and names the kernel addresses in the text of
*perf script*, oopses, sanitizer and lockdep reports, tracepoints, bpftrace,
ftrace, and the backtraces of gdb, drgn and crash. It puts _symbol+offset_ in
place of perf's [unknown], and appends _symbol+offset_/_size_ [_module_] to a
bare address in a trace. With *--lines* it appends the file and line to a named
frame; for a return address, those of the call. Everything else passes through
byte for byte. It keeps the number of lines, and changes nothing on a second
pass. As a live filter it follows unloads and loads, as *resolve* does.

A regular file is read twice, so what a later line shows holds for the earlier
ones of its boot. From a pipe, Kernel Offset helps only later frames. The inputs
describe at most one boot of a log.

If a frame's size, a build ID, the bytes of Code: or the line of a WARNING show
that a file is another build, no frame of that module and boot gets a name or line
from it. For frames that are left as they were, one message for each cause says
how many, why, and what is missing.

## samples

Prints a row for each kernel frame of a perf recording, in time order. Frames
after the first are looked up as with *--return-address*, unless they were
interrupted. A frame in a module's data, as when freed init memory was reused,
is *unmapped*. In a group that was sampled by its leader (*:S*), each counter
that has moved gives a sample whose period is the change, as in perf.

*--format folded* prints each distinct stack once, sorted, as flame graph tools
read them: _comm_;_outermost_;...;_innermost_ _COUNT_. The count is of samples.
One with no kernel frame is _comm_;[user], or _comm_;[guest] if a KVM guest was
running, so that a flame graph shows true shares. A frame with no symbol is written [_module_] or [unknown].

## report

Prints the profile of a recording: a row for each event and symbol, section,
module or source line, the busiest first. Two functions of one name get a row
each, and a module that was reloaded has one row for each function. Frames with
no symbol share one row for each module. With a _MODULE_, only its rows are
printed, and the shares stay those of the whole recording.

## mend

Copies the recording into *--output-dir*, which must be new or empty, so that an
unmodified perf names every module frame: *perf report -i* _DIR_, *perf script*
and *perf annotate* need no options. User space is unchanged. It prints a row for
each module that samples fell in, and exits with 0 even if some were left alone.

_DIR_/data is the recording, uncompressed; *samply import* opens it too. Each
module is mapped from a new file, _DIR_/modules/_ID_/_NAME_.ko, where _ID_ is the
start of that file's own build ID. A later load of a module shows as [_NAME_~2],
and its init code as [_NAME_~init].

_DIR_ can be moved or sent to another machine: perf then takes all names from
_DIR_/kcore_dir/kallsyms. For code and source lines there, add each module's
file with *perf buildid-cache -a*. If the frames are a guest's, or the inputs
lack the kernel's symbols that they need, no kallsyms is written, and a message
says so. perf then finds the kernel's symbols in its own way, and after a move
the modules' names need that command too.

Give kmodmap the original: the copy does not show which mappings were assumed or
inferred.

Generated code, a guest's kernel image, and modules that only a branch stack or
a hardware trace mentions are left alone.

## diagnose

Says which module code perf leaves [unknown] or misnames, why, and the command
that mends it. With *--perf* it counts samples; without, the functions of the
loaded modules that are at risk. The table groups the findings by cause and
shows the ten worst of each. Other formats, and *--columns*, give every finding.

## export

Describes the named modules, or all that are loaded, to another tool. _FORMAT_
is one of:

*gdb*
	An *add-symbol-file* command for each module, for gdb's *source*. Freed
	and unplaced sections are parked at unmapped addresses. gdb reads no
	compressed module, so those are unpacked into *--output-dir*. It also gets
	mended copies of files whose DWARF gdb would misplace; without the option
	these give only their symbols, and a warning says so.

	Unless modules are named, the script also loads the kernel image at its
	KASLR offset: its debug file, or else an ELF file of its symbols, which
	needs *--output-dir*.

*elf*
	_MODULE_.elf in *--output-dir*, linked at its run-time addresses, with
	symbols, relocated code and DWARF, for addr2line, objdump and the like. It
	lacks what the kernel patches at load: alternatives, static keys and
	calls, return thunks, ftrace's no-ops and the contents of PLTs. A call
	whose target is unknown or out of reach goes to a made-up _NAME_@plt.
	Operands that need a GOT, per-CPU data, freed init code or an unknown
	address are not relocated, and a message counts them.

*kallsyms*
	For *perf report --kallsyms* _FILE_ *--symfs* _EMPTY_DIR_. The empty
	folder matters: perf prefers any module file that it can reach.

*proc-modules*
	With *kallsyms*, for *perf kvm --guestmodules --guestkallsyms*.

*guestmount*
	The tree for *perf kvm --guestmount*, under *--output-dir*, for
	*--guest*=_PID_.

## log

Prints the kernel's log from *--vmcore* or *--qemu*, as *dmesg* would, passed
through *annotate* and with its options. Every line has its time. Control bytes
and invalid UTF-8 are written as \\xNN.

## cpus

Prints a row for each CPU of *--vmcore* or *--qemu*, with what is at its program
counter. kdump leaves out a CPU that was offline or did not answer.

## snapshot

Saves what later analysis needs in _DIR_, as a root for *--root*; with *--perf*,
only what that recording needs. _DIR_ must be new or empty. Only its owner can
read it, since it reveals kernel addresses.

## verify

Computes the layout from all but the kernel's section addresses, and compares it
with sysfs or kallsyms. The table is a whole bug report: version, release,
architecture, evidence, traits, counts and each section that differs. Other
formats, and *--columns*, give only those sections.

## help

Lists the commands, or explains one, as *--help* does.

# INPUTS

Every command takes these. With none, it examines the running system, whose
kernel may show its addresses only to root.

*--root* _DIR_
	The system to examine: a snapshot, sosreport, mounted guest image or
	sysroot. See *FILES*. Absolute symbolic links stay inside it, and nothing
	of the host's /proc, /sys, /lib/modules or modprobe.d is used. Unpack an
	archive first.

*--proc-modules* _FILE_, *--kallsyms* _FILE_
	Saved copies of /proc/modules and /proc/kallsyms.

*--perf* _FILE_
	A recording, which gives module bases, build IDs, the release and BPF
	code. It may be a directory, from *--threads* or *--kcore*. *-* is
	standard input, which then cannot also supply text. Recordings of
	*perf inject*, perf 3.x and simpleperf are read too. For *samples*,
	*report* and *mend* it is ./perf.data by default.

*--guest*[=_PID_]
	Picks a guest in the recording, by the ID of its process on the host.

*--vmcore* _FILE_
	A dump of an x86-64 or arm64 kernel's memory: ELF as QEMU, libvirt and
	kdump write it, or makedumpfile's compressed format, filtered, flattened or
	neither. It stands for the proc and sys of that boot, and gives the
	release, the KASLR offset, the kernel's symbols, and each module's
	sections, build ID and symbols. For the modules, a kernel without
	CONFIG_KALLSYMS_ALL also needs its System.map, and one without BTF its
	debug vmlinux, from *--vmlinux* or the root.

*--qemu* _SOCKET_
	The same from a running, hung or stopped guest, through a QMP socket that
	no other client holds. The guest is never written to, and is paused only if
	its modules or its log keep changing while they are read.

*--infer*
	Names modules that no input places, from the return addresses of a
	recording or a trace. A message gives each module, its base and the
	evidence. It reads every module file, or those after "Modules linked in".
	A recording needs call chains, and cannot be a pipe.

*--load* _FILE_@_ADDRESS_
	One module file at a base, taken to be the one that was loaded.
	Repeatable.

*--module-file* _FILE_
	The file of one module, with no base. It is used whatever release it was
	built for, as *assumed* unless something vouches for it. If it is of another
	release and not loaded here, the running system is not used. Repeatable.

*--module-dir* _DIR_, *--debug-dir* _DIR_
	More places to look for module and debug files. They need no depmod
	index. Repeatable.

*--release* _VERSION_
	The kernel release, when the inputs do not say. It picks the files, and
	makes the answers from that kernel's own installed modules firm. A driver
	or a build tree needs a build ID, *--kallsyms* or *--load*.

*--vmlinux* _FILE_
	The symbols of the kernel image, as ELF, System.map, or the packaged
	vmlinuz or unified kernel image of x86 or arm64.
	They are moved by the KASLR offset that the other
	inputs show. The root's own are used unasked once that is known.

*--trait* _NAME_=_VALUE_
	States a fact about the kernel's loader that the inputs do not reveal.
	Repeatable. A wrong name lists the traits, and the guide _layout.md_
	explains them.

*--debuginfod*
	Fetches missing debug files from the servers in *DEBUGINFOD_URLS*.
	Without this option, nothing touches the network.

Logs, lists, kallsyms and recordings may be compressed with gzip, xz or zstd.
Text in bzip2, lz4, zip or 7-Zip is refused with a message.
The content decides, not the name.

Inputs may come from different boots. A root's proc and sys are used beside a
recording, a saved list or a log only if they agree with it on the bases that
both know. A file whose build ID differs from the loaded module's is not used.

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
	For *annotate*: also mends names that perf got wrong.

*--all*
	For *annotate*: names every number that is the address of kernel or module
	code, in hex or as a signed decimal, in any text. JSON and folded stacks
	stay valid; a JSON number that gets a name becomes a string. A pointer
	that a known message shows to be hashed is left alone.

*--no-user*, *--user*
	For *samples --format folded*: leaves out the samples that have no kernel
	frame, or keeps them, which is the default.

*--follow*
	For *export gdb*: the script also keeps the map true as modules load and
	unload, in time for a breakpoint in an init function. It needs *--qemu*
	and a gdb with Python, and runs kmodmap again for each load.

*--by* *symbol*|*section*|*module*|*line*
	For *report*: what a row stands for; *symbol* by default.

*--event* _NAME_
	For *samples* and *report*: only the samples of this event.

*--perf-version* _VERSION_
	For *diagnose*: the perf to model, such as 6.1. By default, the one that
	made the recording, or else the kernel's release.

*--output-dir* _DIR_
	For *mend*, and *export gdb*, *elf* and *guestmount*: where to put their
	files. It is made if it is missing, and no file in it is ever replaced.
	After an error or a signal, *mend*, *export* and *snapshot* remove what
	they had written. A run that is killed leaves a hidden
	.kmodmap-unfinished-\*, which the next run in that place removes.

*-h*, *--help*
	Shows the help of the program or of a command.

*-V*, *--version*
	Shows the version.

# OUTPUT

*table*
	Aligned, with a header and the handiest columns. It is for people, and
	may change. In a long table, columns may widen on the way.

*tsv*
	No header, one tab between fields, and all columns in the order below.

*json*
	An object a line, with all columns.

Addresses, sizes and offsets are lower-case hex with 0x, and strings in JSON.
Counts, IDs, lines, times and percentages are decimal, and numbers in JSON. A
missing value is *-*, or *null*. Later versions may add columns at the end.

In names and messages, each byte of a control character or of invalid UTF-8 is
shown as \\xNN. tsv also doubles a backslash. JSON has its own \\uNNNN for
control characters, and folded stacks have \\x3b for a semicolon.

Messages go to standard error, as does the progress of a long run if that is a
terminal.

# COLUMNS

## Columns of map

*module*
	The module's name, with underscores.

*section*
	The section's name.

*start*, *end*
	Its addresses; *end* is exclusive. Missing unless *state* is *resident*.

*size*
	Its size in memory.

*region*
	*text*, *rodata*, *ro_after_init*, *data*, *init_text*, *init_rodata*,
	*init_data* or *percpu*.

*offset*
	From the start of the region. It needs no base.

*file_offset*
	From the start of the unpacked file.

*shares_text*
	*yes* if address minus file offset is the same as for *.text*, so that
	one mapping serves both; otherwise *no*.

*state*
	*resident*, *freed* (init of a live module) or *unplaced*.

*basis*
	See *BASIS*.

*module_file*
	The file that was used.

## Columns of resolve

*input*
	The query.

*address*
	The address that it stands for.

*status*
	See *STATUS*.

*module*
	As for *map*; *vmlinux* for the kernel image; *bpf* and the like for
	generated code.

*section*, *section_offset*
	The section, and the distance from its start.

*symbol*, *offset*, *size*
	The nearest symbol at or below the address, the distance from it, and its
	size. Inner labels count and mapping symbols do not. No symbol reaches
	past the end of a function or section. Among aliases it is the one that
	the kernel prints, but the real name comes before *init_module* and
	*cleanup_module*.

*basis*
	See *BASIS*.

*reason*
	The cause of a status other than *ok*, and what to do next; or why the
	answer is *assumed*, unless that is for a trait of the loader.

*source_file*, *source_line*
	The innermost source position. Filled with *--lines*.

*inlines*
	Present only with *--inlines*. Each level from the innermost out, as
	"_function_ at _file_:_line_ <- ...". In JSON, an array of objects with
	*function*, *file* and *line*.

## Columns of samples

*sample*
	The sample's position among all of the recording's, from 0.

*depth*
	0 for the sampled address, 1 for its caller, and so on.

*time*
	In seconds, with nine decimals. Missing if the event records none.

*cpu*, *comm*, *pid*, *tid*
	Where the sample was taken, and in which thread.

*event*, *period*
	The event, and how much of it the sample stands for.

Those of *resolve* follow, from *address* on.

## Columns of cpus

*cpu*
	The kernel's number for it.

Those of *resolve* follow, from *address* on.

## Columns of report

*event*
	The event's name.

*self*, *total*
	The period of the samples taken in this place, and of those that have it
	anywhere on their stack. Both are percentages of the period of all the
	event's samples, user ones included. A recursive sample counts once.

*self_samples*, *total_samples*
	The same two, as numbers of samples.

*module*, *section*, *symbol*
	The place. What is finer than *--by* is missing.

*source_file*, *source_line*
	Present only with *--by line*.

## Columns of mend

*module*
	Missing for code that no input knows.

*result*
	*mended* or *left-alone*.

*samples*
	How many have a frame there.

*basis*
	The weakest among those frames.

*file*
	Where perf now finds the names.

*reason*
	Why it was left alone, or what its file lacks.

## Columns of diagnose

*cause*
	*outside-mapping*, *shifted-text*, *compression*, *missing-file*,
	*wrong-file*, *hidden-addresses*, *loaded-late* or *generated-code*.

*effect*
	*unknown* or *misnamed*.

*module*, *section*
	The code in question.

*share*, *affected*
	The samples that have a frame there, as a percentage of all and as a
	number. With no recording, the functions.

*sampled*
	The samples whose innermost frame is there. Missing with no recording.

*remedy*
	The command that mends it.

## Columns of verify

*module*, *section*
	The section that differs.

*computed*, *observed*
	Its address as computed, and as the kernel gives it.

*difference*
	Observed minus computed, in hex with a sign.

*basis*
	That of the computed address.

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
	Two functions have that name. Give the /_SIZE_ or the address. Or a line of
	a log puts its address in another module than the inputs do. Or several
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

The first two are firm, and need evidence for them; the guide _evidence.md_ has
the rules. A wrong answer that is *observed* or *computed* is a bug. Please report it with
the output of *kmodmap verify*.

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

# EXAMPLES

Make a recording that perf itself reads right:

```
kmodmap mend --perf perf.data --output-dir mended
perf report -i mended
```

Find the source line of a frame in an oops:

```
kmodmap resolve --lines 'svm_vcpu_enter_exit+0x29 [kvm_amd]'
```

Give gdb a running guest's kernel and modules:

```
kmodmap export gdb --follow --qemu qmp.sock --root guest \\
	--output-dir symbols > guest.gdb
```

# SEE ALSO

*libkmodmap*(3), *perf-report*(1), *perf-script*(1), *perf-kvm*(1), *gdb*(1)
