/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How far the symbols of kallsyms and System.map reach, given that they have no sizes. */
#pragma once

#include "boot/kallsyms-view.h"
#include "boot/trust.h"

/* The symbol at or below an address. */
struct listed_place {
	const struct kallsym *symbol; /* NULL if there is none */
	bool covers; /* it reaches the address */
	bool shares_page; /* with another module's symbol, so one is left over from freed code */
	uint64_t end; /* where it stops */
	uint64_t size; /* KMODMAP_UNKNOWN if @end is a guess */
};

/* Whether a line names memory of this boot. */
bool symbol_is_live(const struct boot *boot, const struct symbol_list *list,
		    const struct kallsym *symbol);

/* Among aliases the first, but init_module and the like only for want of a better name. */
struct listed_place symbol_list_find(const struct boot *boot, const struct symbol_list *list,
				     uint64_t address);

/* Adds what the list itself says about naming @address after that symbol. */
void symbol_list_add_facts(const struct boot *boot, const struct symbol_list *list,
			   const struct listed_place *place, uint64_t address, struct facts *facts);
