import java.nio.charset.StandardCharsets;
import java.util.Random;

// Loads a class, runs it for a moment through the caller that it is named for, and drops it. All
// have the same code, so that each fits exactly where another has been.
public class Churn {
  static class Loader extends ClassLoader {
    Runnable define(String bytes) throws Exception {
      byte[] raw = bytes.getBytes(StandardCharsets.ISO_8859_1);
      return (Runnable) defineClass(null, raw, 0, raw.length).getConstructor().newInstance();
    }
  }

  public static class Made_0_00000000 implements Runnable {
    long sum;

    public void run() {
      for (long i = 0; i < 2000; i++) sum = (sum * 31 + i) % 65521;
    }
  }

  static void via0(Runnable made) { made.run(); }
  static void via1(Runnable made) { made.run(); }
  static void via2(Runnable made) { made.run(); }
  static void via3(Runnable made) { made.run(); }

  public static void main(String[] unused) throws Exception {
    byte[] model = Churn.class.getResourceAsStream("Churn$Made_0_00000000.class").readAllBytes();
    Random random = new Random();
    for (int number = 10000000; ; number++) {
      int digit = random.nextInt(4);
      String name = "Made_" + digit + "_" + number;
      Runnable made = new Loader().define(
          new String(model, StandardCharsets.ISO_8859_1).replace("Made_0_00000000", name));
      for (int i = 0; i < 500; i++) {
        if (digit == 0) via0(made);
        if (digit == 1) via1(made);
        if (digit == 2) via2(made);
        if (digit == 3) via3(made);
      }
      if (number % 20 == 0) System.gc();
    }
  }
}
