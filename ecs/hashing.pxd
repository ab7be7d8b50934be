# The twins of the functions in hashing.py: BLAKE2b as RFC 7693 defines it. hashlib mixes in the key
# again for each copy, and takes three calls and three objects a roll: a tenth of a rollout's time.
cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from defilade.board.native cimport blank_tuple, fill


cdef inline void _begin(uint64_t* h) noexcept:
    h[0], h[1] = 0x6A09E667F3BCC908ULL, 0xBB67AE8584CAA73BULL
    h[2], h[3] = 0x3C6EF372FE94F82BULL, 0xA54FF53A5F1D36F1ULL
    h[4], h[5] = 0x510E527FADE682D1ULL, 0x9B05688C2B3E6C1FULL
    h[6], h[7] = 0x1F83D9ABFB41BD6BULL, 0x5BE0CD19137E2179ULL


cdef inline void _stir(uint64_t* a, uint64_t* b, uint64_t* c, uint64_t* d, uint64_t word, int first, int second) noexcept:
    a[0] += word + b[0]
    d[0] ^= a[0]
    d[0] = d[0] >> first | d[0] << 64 - first
    c[0] += d[0]
    b[0] ^= c[0]
    b[0] = b[0] >> second | b[0] << 64 - second


cdef inline void _mix(uint64_t* v, int a, int b, int c, int d, uint64_t* block, uint64_t picks) noexcept:
    _stir(v + a, v + b, v + c, v + d, block[picks >> 4 & 15], 32, 24)
    _stir(v + a, v + b, v + c, v + d, block[picks & 15], 16, 63)


# Each hex digit of `picks` is the next word of the block to take.
cdef inline void _round(uint64_t* v, uint64_t* block, uint64_t picks) noexcept:
    _mix(v, 0, 4, 8, 12, block, picks >> 56)
    _mix(v, 1, 5, 9, 13, block, picks >> 48)
    _mix(v, 2, 6, 10, 14, block, picks >> 40)
    _mix(v, 3, 7, 11, 15, block, picks >> 32)
    _mix(v, 0, 5, 10, 15, block, picks >> 24)
    _mix(v, 1, 6, 11, 12, block, picks >> 16)
    _mix(v, 2, 7, 8, 13, block, picks >> 8)
    _mix(v, 3, 4, 9, 14, block, picks)


cdef inline uint64_t _half(unsigned char* at) noexcept:
    return at[0] | <uint64_t>at[1] << 8 | <uint64_t>at[2] << 16 | <uint64_t>at[3] << 24


cdef inline void _compress(uint64_t* h, unsigned char* text, uint64_t length, bint last) noexcept:
    cdef uint64_t v[16]
    cdef uint64_t block[16]
    cdef int place
    for place in range(16):
        block[place] = _half(text + 8 * place) | _half(text + 8 * place + 4) << 32
    memcpy(v, h, 64)
    _begin(v + 8)
    v[12] ^= length
    v[14] = ~v[14] if last else v[14]
    _round(v, block, 0x0123456789ABCDEFULL)
    _round(v, block, 0xEA489FD61C02B753ULL)
    _round(v, block, 0xB8C052FDAE367194ULL)
    _round(v, block, 0x7931DCBE265A40F8ULL)
    _round(v, block, 0x905724AFE1BC683DULL)
    _round(v, block, 0x2C6A0B834D75FE19ULL)
    _round(v, block, 0xC51FED4A0763928BULL)
    _round(v, block, 0xDB7EC13950F4862AULL)
    _round(v, block, 0x6FE9B308C2D714A5ULL)
    _round(v, block, 0xA2847615FB9E3CD0ULL)
    _round(v, block, 0x0123456789ABCDEFULL)
    _round(v, block, 0xEA489FD61C02B753ULL)
    for place in range(8):
        h[place] ^= v[place] ^ v[place + 8]


cdef inline uint64_t _reversed(uint64_t word) noexcept:
    word = (word & 0x00FF00FF00FF00FFULL) << 8 | word >> 8 & 0x00FF00FF00FF00FFULL
    word = (word & 0x0000FFFF0000FFFFULL) << 16 | word >> 16 & 0x0000FFFF0000FFFFULL
    return word << 32 | word >> 32


cdef inline keyed(bytes key):
    cdef uint64_t h[8]
    cdef unsigned char text[128]
    _begin(h)
    h[0] ^= 0x01010020 | len(key) << 8
    memset(text, 0, 128)
    memcpy(text, PyBytes_AS_STRING(key), min(len(key), 64))
    _compress(h, text, 128, False)
    return PyBytes_FromStringAndSize(<char*>h, 64)


# This and the next write at a place in a text, and give the place after.
cdef inline unsigned char* _decimal(unsigned char* at, long long signed_number) noexcept:
    cdef uint64_t rest, number = -<uint64_t>signed_number if signed_number < 0 else signed_number
    cdef unsigned char* end
    at[0] = c'-'
    end = at = at + (signed_number < 0) + 1
    rest = number
    while rest > 9:
        end, rest = end + 1, rest // 10
    for place in range(end - at + 1):
        end[-1 - place], number = c'0' + number % 10, number // 10
    return end


cdef inline unsigned char* _name(unsigned char* at, long long length, const char* name, size_t size) noexcept:
    at = _decimal(at, length)
    at[0] = c':'
    memcpy(at + 1, name, size)
    return at + 1 + size


cdef inline int _hash(uint64_t* h, long long turn, subject, purpose, long long index) except -1:
    cdef Py_ssize_t start, end, length, who_size, why_size, who_length = len(subject), why_length = len(purpose)
    subject, purpose = f"{subject}", f"{purpose}"
    cdef const char* who = PyUnicode_AsUTF8AndSize(subject, &who_size)
    cdef const char* why = PyUnicode_AsUTF8AndSize(purpose, &why_size)
    cdef unsigned char* text = <unsigned char*>PyMem_Calloc(who_size + why_size + 4 * 21 + 128, 1)
    if text == NULL:
        raise MemoryError
    cdef unsigned char* at = _decimal(text, turn)
    at[0] = c':'
    at = _name(_name(at + 1, who_length, who, who_size), why_length, why, why_size)
    length = _decimal(at, index) - text
    for start in range(0, length, 128):
        end = min(start + 128, length)
        _compress(h, text + start, 128 + end, end == length)
    PyMem_Free(text)
    return 0


@cython.cdivision(True)
cdef inline tuple thrown(bytes state, long long turn, subject, purpose, long long index, sides, long long count):
    cdef uint64_t h[8]
    cdef uint64_t word, base = 1, rest = 0
    cdef int overflow = 0
    cdef long long place, few = PyLong_AsLongLongAndOverflow(sides, &overflow)
    cdef object number = 0
    memcpy(h, PyBytes_AS_STRING(state), 64)
    _hash(h, turn, subject, purpose, index)
    for place in range(count):
        base = base * few if 0 < few < 1LL << 32 and base * few < 1ULL << 32 else 0
    if not base:  # only Python's integers can hold the sums
        for word in h[:4]:
            number = number << 64 | _reversed(word)
        return tuple([number // sides**<object>place % sides + 1 for place in range(count)])
    for word in h[:4]:
        word = _reversed(word)
        rest = ((rest << 32 | word >> 32) % base << 32 | word & 0xFFFFFFFFULL) % base
    faces = blank_tuple(count)
    for place in range(count):
        fill(faces, place, rest % few + 1)
        rest //= few
    return faces
