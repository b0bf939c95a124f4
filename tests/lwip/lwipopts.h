/* lwIP on the host. Unlike the boards', it has its assertions, small pbufs that form chains, and
 * the default window and memory. The build sets NO_SYS. */
#ifndef LWIPOPTS_H
#define LWIPOPTS_H

#define LWIP_NETCONN 0
#define LWIP_SOCKET 0
#define LWIP_ICMP 0
#define IP_REASSEMBLY 0
#define IP_FRAG 0
#define LWIP_DNS 1
#define MEM_ALIGNMENT 8
#define PBUF_POOL_BUFSIZE 256
#define PBUF_POOL_SIZE 64

#if NO_SYS
#define SYS_LIGHTWEIGHT_PROT 0
#else
#define LWIP_DHCP 1
#define DHCP_DOES_ARP_CHECK 0
#define MEM_SIZE 8192

/* Any call of lwIP without the core lock aborts. */
void sys_lock_tcpip_core(void);
void sys_unlock_tcpip_core(void);
void sys_mark_tcpip_thread(void);
void sys_check_core_locking(void);
#define LOCK_TCPIP_CORE() sys_lock_tcpip_core()
#define UNLOCK_TCPIP_CORE() sys_unlock_tcpip_core()
#define LWIP_MARK_TCPIP_THREAD() sys_mark_tcpip_thread()
#define LWIP_ASSERT_CORE_LOCKED() sys_check_core_locking()
#endif

#endif
