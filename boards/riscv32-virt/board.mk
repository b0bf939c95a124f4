riscv32-virt_TOOLS := riscv64-unknown-elf-
riscv32-virt_CPU := -march=rv32imac -mabi=ilp32
riscv32-virt_CLANG := --target=riscv32 -isystem /usr/lib/picolibc/riscv64-unknown-elf/include
riscv32-virt_PACKAGES := gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf
riscv32-virt_QEMU_PACKAGE := qemu-system-misc
riscv32-virt_QEMU := qemu-system-riscv32 -M virt -m 16M -bios none \
    -global virtio-mmio.force-legacy=false -device virtio-net-device,netdev=wire
riscv32-virt_QEMU_ENTROPY := -device virtio-rng-device
