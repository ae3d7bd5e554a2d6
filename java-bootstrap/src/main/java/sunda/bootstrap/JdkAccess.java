package sunda.bootstrap;

import java.lang.reflect.Method;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Does at run time what {@code --add-opens} and {@code --enable-native-access} do. Rust opens java.lang to us first. */
final class JdkAccess {
    private JdkAccess() {}

    /** Opens {@code module/package} to all class-path code. One that this JDK lacks is passed over, as the JDK does. */
    static void open(String name) throws ReflectiveOperationException {
        String[] parts = name.split("/");
        if (parts.length != 2) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT,
                    "its manifest's Add-Opens has '" + name + "'; list module/package pairs, separated by spaces");
        }
        Module module = ModuleLayer.boot().findModule(parts[0]).orElse(null);
        if (module != null && module.getPackages().contains(parts[1])) {
            Method method = Module.class.getDeclaredMethod("implAddOpensToAllUnnamed", String.class);
            method.setAccessible(true);
            method.invoke(module, parts[1]);
        }
    }

    static void allowNativeAccess() throws ReflectiveOperationException {
        Method method;
        try {
            method = Module.class.getDeclaredMethod("implAddEnableNativeAccessToAllUnnamed");
        } catch (NoSuchMethodException unrestrictedJdk) {
            return;
        }
        method.setAccessible(true);
        method.invoke(null);
    }
}
