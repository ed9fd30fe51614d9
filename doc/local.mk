# SPDX-License-Identifier: LGPL-2.1-or-later
manual_sources = doc/kmodmap.1.scd doc/libkmodmap.3.scd

if HAVE_SCDOC
man_MANS = doc/kmodmap.1 doc/libkmodmap.3
CLEANFILES += $(man_MANS)
endif

doc/%: doc/%.scd
	$(AM_V_GEN)$(MKDIR_P) doc && $(SCDOC) <$< >$@.tmp && mv $@.tmp $@

dist_doc_DATA = NEWS README.md

# In a folder of their own, as in the source, so that the links to and among them work.
guidesdir = $(docdir)/doc
dist_guides_DATA = \
	$(manual_sources) \
	doc/demo.svg \
	doc/distribution-log.md \
	doc/driver-oops.md \
	doc/evidence.md \
	doc/example.c \
	doc/guests.md \
	doc/hacking.md \
	doc/layout.md \
	doc/limits.md \
	doc/performance.md \
	doc/scripting.md \
	doc/unknown-samples.md

# Built as a user would: against the public header and the shared library alone.
check_PROGRAMS += doc/example
doc_example_CPPFLAGS = -I$(srcdir)/src/include
doc_example_LDADD = libkmodmap.la
