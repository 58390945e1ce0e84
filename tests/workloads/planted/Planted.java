import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.locks.LockSupport;

public class Planted {
  static final int PAGE = 4096;
  static ByteBuffer memory;
  static int nextPage;
  static volatile long result;

  static void compute(int parts) {
    long total = 0;
    for (long step = 0; step < parts * 20000L; step++) total = (total * 31 + step) % 65521;
    result = total;
  }

  static void touch(int parts) {
    while (parts-- > 0) {
      memory.put(nextPage++ * PAGE, (byte) 1); // the planted line
      LockSupport.parkNanos(2_000_000);
    }
  }

  static void checkout(boolean touches) {
    if (touches) touch(7);
    else compute(7);
  }

  static void browse(boolean touches) {
    if (touches) touch(3);
    else compute(3);
  }

  static void serve(boolean touches, int rounds) {
    while (rounds-- > 0) {
      checkout(touches);
      browse(touches);
    }
  }

  public static void main(String[] arguments) throws Exception {
    File file = File.createTempFile("planted", null);
    FileChannel zeros = new RandomAccessFile(file, "rw").getChannel();
    file.delete();
    memory = zeros.map(FileChannel.MapMode.PRIVATE, 0, 16384 * PAGE);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    System.out.println("ready");
    for (String line; (line = input.readLine()) != null; System.out.println("done")) {
      String[] words = line.split(" ");
      if (words[0].equals("compute")) serve(false, Integer.MAX_VALUE);
      if (words[0].equals("touch")) serve(true, Integer.parseInt(words[1]));
      if (words[0].equals("warm")) touch(1);
    }
  }
}
