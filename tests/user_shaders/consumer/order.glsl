#define ORDER brga
