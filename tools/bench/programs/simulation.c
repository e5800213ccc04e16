/* C version of simulation.tig; an event is freed when it fires.
   Input: source_count job_count */
#include "support.h"

typedef struct Job { int start_time; struct Job *next; } Job;
typedef struct Station { void (*accept)(struct Station *, Job *); struct Station *next_allocated; } Station;
typedef struct { Station base, *left, *right; } Router;
typedef struct { Station base, *target; } Link;
typedef struct { Station base, *target; Job *first, *last; } Server;

typedef struct Event Event;
typedef struct { void (*fire)(Event *); void (*destroy)(Event *); } EventVtable;
struct Event { const EventVtable *vtable; int time; };
typedef struct { Event base; Station *target; } Arrival;
typedef struct { Event base; Job *job; Station *target; } Delivery;
typedef struct { Event base; Server *server; } Completion;

static int now, completed_count, checksum, event_count;
static Event *heap[1024];
static Station *allocated_stations;
static const EventVtable DELIVERY, COMPLETION;

static void schedule(Event *event, int delay) {
  int index = event_count++;
  event->time = now + delay;
  for (; index > 0 && heap[(index - 1) / 2]->time > event->time; index = (index - 1) / 2)
    heap[index] = heap[(index - 1) / 2];
  heap[index] = event;
}

static Event *remove_first(void) {
  Event *first = heap[0], *last = heap[--event_count];
  int index = 0;
  while (2 * index + 1 < event_count) {
    int child = 2 * index + 1;
    if (child + 1 < event_count && heap[child + 1]->time < heap[child]->time) child++;
    if (heap[child]->time >= last->time) break;
    heap[index] = heap[child];
    index = child;
  }
  heap[index] = last;
  return first;
}

static void accept_at_sink(Station *self, Job *job) {
  completed_count++;
  checksum = mix(checksum, now - job->start_time);
  free(job);
}

static void accept_at_router(Station *self, Job *job) {
  Station *target = pick(2) ? ((Router *)self)->left : ((Router *)self)->right;
  target->accept(target, job);
}

static void accept_at_link(Station *self, Job *job) {
  Delivery *event = malloc(sizeof *event);
  *event = (Delivery){{&DELIVERY}, job, ((Link *)self)->target};
  schedule(&event->base, 5 + pick(10));
}

static void start_service(Server *server) {
  Completion *event = malloc(sizeof *event);
  *event = (Completion){{&COMPLETION}, server};
  schedule(&event->base, 1 + pick(12));
}

static void accept_at_server(Station *self, Job *job) {
  Server *server = (Server *)self;
  job->next = NULL;
  if (server->first) server->last->next = job;
  else {
    server->first = job;
    start_service(server);
  }
  server->last = job;
}

static void fire_arrival(Event *self) {
  Station *target = ((Arrival *)self)->target;
  schedule(self, 1 + pick(16));
  Job *job = malloc(sizeof *job);
  *job = (Job){now, NULL};
  target->accept(target, job);
}

static void fire_delivery(Event *self) {
  Delivery *delivery = (Delivery *)self;
  delivery->target->accept(delivery->target, delivery->job);
  free(self);
}

static void fire_completion(Event *self) {
  Server *server = ((Completion *)self)->server;
  Job *job = server->first;
  server->first = job->next;
  if (server->first) start_service(server);
  server->target->accept(server->target, job);
  free(self);
}

static void destroy_event(Event *self) { free(self); }

static void destroy_delivery(Event *self) {
  free(((Delivery *)self)->job);
  free(self);
}

static const EventVtable ARRIVAL = {fire_arrival, destroy_event},
    DELIVERY = {fire_delivery, destroy_delivery}, COMPLETION = {fire_completion, destroy_event};

static void *create_station(size_t size, void (*accept)(Station *, Job *)) {
  Station *s = calloc(1, size);
  *s = (Station){accept, allocated_stations};
  return allocated_stations = s;
}

static Station *make_server(Station *target) {
  Server *s = create_station(sizeof *s, accept_at_server);
  s->target = target;
  return &s->base;
}

static Station *make_link(Station *target) {
  Link *s = create_station(sizeof *s, accept_at_link);
  s->target = target;
  return &s->base;
}

static Station *make_router(Station *left, Station *right) {
  Router *s = create_station(sizeof *s, accept_at_router);
  s->left = left;
  s->right = right;
  return &s->base;
}

static void destroy_station(Station *s) {
  if (s->accept == accept_at_server)
    for (Job *job = ((Server *)s)->first, *next; job; job = next) {
      next = job->next;
      free(job);
    }
  free(s);
}

int main(void) {
  int source_count = readint(), job_count = readint();
  Station *sink = create_station(sizeof *sink, accept_at_sink);
  for (int i = 1; i <= source_count; i++) {
    Station *output = make_link(make_server(sink));
    Arrival *arrival = malloc(sizeof *arrival);
    *arrival = (Arrival){{&ARRIVAL},
                         make_server(make_router(make_server(output), make_link(make_server(output))))};
    schedule(&arrival->base, i);
  }
  while (completed_count < job_count) {
    Event *event = remove_first();
    now = event->time;
    event->vtable->fire(event);
  }
  for (int i = 0; i < event_count; i++) heap[i]->vtable->destroy(heap[i]);
  for (Station *s = allocated_stations, *next; s; s = next) {
    next = s->next_allocated;
    destroy_station(s);
  }
  report("time", now);
  report("checksum", checksum);
  return 0;
}
