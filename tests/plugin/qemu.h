/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What we use of QEMU's plugin interface, and of the GLib in its process. Debian
 * packages no header for it. QEMU refuses a plugin whose version it does not serve.
 */
#ifndef PLUGIN_QEMU_H
#define PLUGIN_QEMU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QEMU_INTERFACE	4
#define FOR_QEMU	__attribute__((visibility("default")))

struct qemu_block;
struct qemu_insn;
struct qemu_register;

/* GArray and GByteArray alike. */
struct glib_array {
	void *data;
	unsigned int len;
};

struct qemu_named_register {
	struct qemu_register *handle;
	const char *name, *feature;
};

enum qemu_registers { QEMU_NO_REGISTERS, QEMU_READS_REGISTERS };
enum qemu_accesses { QEMU_LOADS = 1, QEMU_STORES, QEMU_LOADS_AND_STORES };

typedef void qemu_on_start(uint64_t plugin, unsigned int vcpu);
typedef void qemu_on_reset(uint64_t plugin);
typedef void qemu_on_exit(uint64_t plugin, void *data);
typedef void qemu_on_translation(uint64_t plugin, struct qemu_block *block);
typedef void qemu_on_execution(unsigned int vcpu, void *data);
typedef void qemu_on_access(unsigned int vcpu, uint32_t access, uint64_t addr, void *data);

FOR_QEMU int qemu_plugin_install(uint64_t plugin, const void *info, int argc, char **argv);

void qemu_plugin_reset(uint64_t plugin, qemu_on_reset *call);
void qemu_plugin_register_vcpu_init_cb(uint64_t plugin, qemu_on_start *call);
void qemu_plugin_register_atexit_cb(uint64_t plugin, qemu_on_exit *call, void *data);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, qemu_on_translation *call);
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_block *block, qemu_on_execution *call,
					  enum qemu_registers registers, void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_insn *insn, qemu_on_execution *call,
					    enum qemu_registers registers, void *data);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_insn *insn, qemu_on_access *call,
				      enum qemu_registers registers, enum qemu_accesses accesses,
				      void *data);

size_t qemu_plugin_tb_n_insns(const struct qemu_block *block);
struct qemu_insn *qemu_plugin_tb_get_insn(const struct qemu_block *block, size_t nth);
size_t qemu_plugin_insn_data(const struct qemu_insn *insn, void *to, size_t size);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_insn *insn);
void *qemu_plugin_insn_haddr(const struct qemu_insn *insn);

struct glib_array *qemu_plugin_get_registers(void);
int qemu_plugin_read_register(struct qemu_register *handle, struct glib_array *to);

struct glib_array *g_byte_array_new(void);
char *g_array_free(struct glib_array *array, int with_data);

#endif
