// SPDX-License-Identifier: LGPL-2.1-or-later
/* A stand-in for QEMU's QMP socket. */
#include <inttypes.h>
#include <json-c/json.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "memory/fake-kernel.h"
#include "memory/fake-types.h"

/* It never outlives a test that failed to end it by more than this. */
#define LIFETIME_SECONDS 120

struct server {
	struct fake_machine *machine;
	bool is_running;
	int lent;
	uint64_t records_added;
};

static uint32_t *demo_field(struct fake_machine *machine, size_t offset)
{
	return fake_at(machine, fake_physical(machine, machine->demo + offset));
}

static void print_words(const struct fake_machine *machine, const char *line, struct buffer *text)
{
	uint64_t address;
	uint64_t count;

	must(scan_literal(&line, "xp /") && scan_decimal(&line, &count) &&
	     scan_literal(&line, "gx ") && scan_hex(&line, &address));
	for (uint64_t i = 0; i < count; i++, address += 8) {
		if (i % 2 == 0)
			buffer_printf(text, "%016" PRIx64 ":", address);
		buffer_printf(text, " 0x%016" PRIx64 "%s", *(uint64_t *)fake_at(machine, address),
			      i % 2 ? "\r\n" : "");
	}
}

static struct json_object *run_human(const struct fake_machine *machine, const char *line)
{
	SCOPED(buffer_release) struct buffer text = {};

	if (streq(line, "info mtree -f"))
		buffer_printf(&text,
			      "FlatView #0\r\n AS \"I/O\", root: io\r\n\r\nFlatView #1\r\n"
			      " AS \"memory\", root: system\r\n"
			      "  0000000000001000-0000000000001fff (prio 0, i/o): device\r\n"
			      "  %016" PRIx64 "-%016" PRIx64 " (prio 0, ram): ram\r\n",
			      machine->ram_start, machine->ram_start + machine->ram.length - 1);
	else if (streq(line, "info registers -a") && machine->is_arm64)
		buffer_printf(&text, "\r\nCPU#0\r\n PC=%016" PRIx64 " X00=0\r\nPSTATE=%08x\r\n",
			      machine->pc, machine->in_user_mode ? 0 : 5);
	else if (streq(line, "info registers -a"))
		buffer_printf(&text,
			      "\r\nCPU#0\r\nEIP=000fd0a9 CPL=0\r\nCR0=00000011 CR3=00000000\r\n"
			      "\r\nCPU#1\r\nRIP=%016" PRIx64 " CPL=%d\r\nCR3=%016" PRIx64 "\r\n",
			      machine->pc, machine->in_user_mode ? 3 : 0, machine->cr3);
	else
		print_words(machine, line, &text);
	return json_object_new_string(text.data);
}

static const char *string_of(struct json_object *object, const char *key)
{
	return json_object_get_string(json_object_object_get(object, key));
}

static void save_memory(struct server *server, struct json_object *arguments)
{
	struct fake_machine *machine = server->machine;
	uint64_t address = strtoull(string_of(arguments, "val"), NULL, 10);
	size_t size = strtoul(string_of(arguments, "size"), NULL, 10);
	FILE *file = fopen(string_of(arguments, "filename"), "we");
	uint32_t *demo_size = demo_field(machine, offsetof(struct module, mem[2].size));

	/* A module that is never the same twice, unless the guest is paused. */
	if (fake_has(machine, "restless"))
		*demo_size = server->is_running ? *demo_size + 1 : 64;

	/* Likewise the log. */
	if (fake_has(machine, "chatty")) {
		uint64_t *head = fake_at(machine, fake_physical(machine, machine->log_head));
		uint64_t added = server->is_running ? 1 : -server->records_added;

		*head += added;
		server->records_added += added;
	}
	must(file && fake_at(machine, address + size - 1));
	must(fwrite(fake_at(machine, address), size, 1, file) == 1 && !fclose(file));
}

static void set_running(struct server *server, const char *command)
{
	server->is_running = streq(command, "cont");
	puts(command);
	fflush(stdout);
	while (!access("hold", F_OK))
		usleep(10000);
}

/* Returns NULL to refuse a command. */
static struct json_object *run(struct server *server, const char *command,
			       struct json_object *arguments)
{
	struct fake_machine *machine = server->machine;
	const char *arch = machine->is_arm64 ? "{'arch':'aarch64'}" : "{'arch':'x86_64'}";

	if (streq(command, "human-monitor-command"))
		return run_human(machine, string_of(arguments, "command-line"));
	if (streq(command, "query-target"))
		return json_tokener_parse(fake_has(machine, "mips") ? "{'arch':'mips'}" : arch);
	if (streq(command, "query-status"))
		return json_tokener_parse(server->is_running ? "{'status':'running'}" :
							       "{'status':'paused'}");
	if (streq(command, "getfd") && fake_has(machine, "forwarded"))
		return NULL;
	if (streq(command, "pmemsave") && !server->is_running &&
	    fake_has(machine, "fails-in-pause"))
		return NULL;
	if (streq(command, "pmemsave"))
		save_memory(server, arguments);
	else if (streq(command, "stop") || streq(command, "cont"))
		set_running(server, command);
	else
		must(streq(command, "qmp_capabilities") || ends_with(command, "fd"));
	return json_object_new_object();
}

/* The client waits for each reply, so one read is one command. */
static struct json_object *receive(struct server *server, int client)
{
	char control[CMSG_SPACE(sizeof(int))] __attribute__((aligned(8)));
	char text[1024] = {};
	struct iovec piece = { text, sizeof(text) - 1 };
	struct msghdr message = {
		.msg_iov = &piece,
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control),
	};

	if (recvmsg(client, &message, 0) <= 0)
		return NULL;
	if (message.msg_controllen) {
		close_at_exit(&server->lent);
		memcpy(&server->lent, CMSG_DATA((struct cmsghdr *)control), sizeof(int));
	}
	return json_tokener_parse(text);
}

static void say(int client, const char *text)
{
	send(client, text, strlen(text), MSG_NOSIGNAL);
}

static void serve_client(struct server *server, int client)
{
	/* MODULE_STATE_UNFORMED, as in the last steps of rmmod. */
	*demo_field(server->machine, offsetof(struct module, state)) = access("unload", F_OK) ? 0 :
												3;
	if (fake_has(server->machine, "human-monitor"))
		say(client, "QEMU 7.2 monitor - type 'help' for more information\r\n(qemu) ");
	else
		say(client, "{\"QMP\": {}}\r\n");

	for (struct json_object *request; (request = receive(server, client));) {
		struct json_object *result = run(server, string_of(request, "execute"),
						 json_object_object_get(request, "arguments"));

		json_object_object_add(request, result ? "return" : "error",
				       result ?: json_tokener_parse("{'desc':'not now'}"));
		say(client, "{\"event\": \"RTC_CHANGE\"}\r\n");
		say(client, json_object_to_json_string_ext(request, JSON_C_TO_STRING_PRETTY));
		json_object_put(request);
	}
	close(client);
}

void fake_serve(struct fake_machine *machine, const char *path)
{
	struct server server = { machine, !fake_has(machine, "stopped"), -1, 0 };
	struct sockaddr_un address = { AF_UNIX, "not-yet.sock" };
	struct pollfd listener = { socket(AF_UNIX, SOCK_STREAM, 0), POLLIN, 0 };

	alarm(LIFETIME_SECONDS);
	must(!bind(listener.fd, (struct sockaddr *)&address, sizeof(address)));
	must(!listen(listener.fd, 0) && !rename(address.sun_path, path));
	if (fake_has(machine, "busy"))
		listener.events = 0;
	while (access("quit", F_OK))
		if (poll(&listener, 1, 20) > 0)
			serve_client(&server, accept(listener.fd, NULL, NULL));
}
