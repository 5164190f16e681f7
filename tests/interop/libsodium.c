/* Reads a key, a signature, a 16-bit length and a message, again and again. Prints 1 for each
 * that libsodium accepts, and 0 for each other. */
#include <sodium.h>
#include <stdio.h>

int main(void) {
    unsigned char head[32 + 64 + 2], message[1 << 16];
    if (sodium_init() < 0) return 2;
    while (fread(head, sizeof head, 1, stdin) == 1) {
        size_t length = head[96] * 256u + head[97];
        if (fread(message, 1, length, stdin) != length) return 2;
        putchar(crypto_sign_verify_detached(head + 32, message, length, head) == 0 ? '1' : '0');
    }
    return 0;
}
