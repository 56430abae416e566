// Intercepts MPI's blocking collectives. For each it logs the rank's time since the last one, the part of it
// that its threads shared, its processor time, and the bytes that it sends or receives, whichever are more.
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <string>

#include "clock.h"

double adlda::rig::processor_seconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

namespace {

int rank = 0;
int num_ranks = 1;
std::ofstream steps;
/// Ranks sleep here before each collective. Inside it they would spin, and take the few cores from the
/// others.
pthread_barrier_t* barrier = nullptr;

struct Times {
  double work = adlda::rig::processor_seconds();
  double own = work - adlda::rig::overlapped_seconds;
  double shared = adlda::rig::round_seconds;
};
Times step_began;

void log_step(double moved) {
  const Times now;
  steps << now.own - step_began.own << ' ' << now.shared - step_began.shared << ' '
        << now.work - step_began.work << ' ' << moved << '\n';
}

double bytes(double count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  return count * size;
}

double bytes_of_others(const int* counts, MPI_Datatype type) {
  return bytes(std::accumulate(counts, counts + num_ranks, 0.0) - counts[rank], type);
}

template <class Collective>
int end_step(double moved, Collective collective) {
  log_step(moved);
  pthread_barrier_wait(barrier);
  const int status = collective();
  step_began = {};
  return status;
}

}  // namespace

/// The program's timers see the rank's own time, or it would save a checkpoint far more often than on a
/// cluster.
std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  return time_point(duration_cast<duration>(std::chrono::duration<double>(Times().own)));
}

extern "C" {

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  const int status = PMPI_Init_thread(argc, argv, required, provided);
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &num_ranks);
  const std::string folder = std::getenv("STEPS_FOLDER");
  const int file = open((folder + "/barrier").c_str(), O_RDWR | O_CREAT, 0600);
  if (file < 0 || ftruncate(file, sizeof *barrier) != 0) std::abort();
  barrier = static_cast<pthread_barrier_t*>(
      mmap(nullptr, sizeof *barrier, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  if (rank == 0) {
    pthread_barrierattr_t shared;
    pthread_barrierattr_init(&shared);
    pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(barrier, &shared, num_ranks);
  }
  PMPI_Barrier(MPI_COMM_WORLD);
  steps.open(folder + "/" + std::to_string(rank));
  step_began = {};
  return status;
}

/// The last line has the peak memory in place of the bytes moved.
int MPI_Finalize() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  log_step(1024 * static_cast<double>(usage.ru_maxrss));
  steps.close();
  return PMPI_Finalize();
}

int MPI_Barrier(MPI_Comm comm) {
  return end_step(0, [&] { return PMPI_Barrier(comm); });
}

int MPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  return end_step(bytes(count, datatype), [&] { return PMPI_Bcast(buffer, count, datatype, root, comm); });
}

int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
  return end_step(2 * bytes(count, datatype) * (num_ranks - 1) / num_ranks,
                  [&] { return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm); });
}

int MPI_Allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                  MPI_Datatype recvtype, MPI_Comm comm) {
  return end_step(bytes(recvcount, recvtype) * (num_ranks - 1), [&] {
    return PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
  });
}

int MPI_Alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                 MPI_Datatype recvtype, MPI_Comm comm) {
  return end_step(bytes(recvcount, recvtype) * (num_ranks - 1), [&] {
    return PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
  });
}

int MPI_Allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                   const int* recvcounts, const int* displs, MPI_Datatype recvtype, MPI_Comm comm) {
  return end_step(bytes_of_others(recvcounts, recvtype), [&] {
    return PMPI_Allgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, comm);
  });
}

int MPI_Alltoallv(const void* sendbuf, const int* sendcounts, const int* sdispls, MPI_Datatype sendtype,
                  void* recvbuf, const int* recvcounts, const int* rdispls, MPI_Datatype recvtype,
                  MPI_Comm comm) {
  return end_step(std::max(bytes_of_others(sendcounts, sendtype), bytes_of_others(recvcounts, recvtype)),
                  [&] {
                    return PMPI_Alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts,
                                          rdispls, recvtype, comm);
                  });
}

}  // extern "C"
