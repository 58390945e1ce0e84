import javax.tools.ToolProvider;

// Runs Java's compiler with these arguments, again and again.
public class Compile {
  public static void main(String[] arguments) {
    while (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) == 0) continue;
  }
}
