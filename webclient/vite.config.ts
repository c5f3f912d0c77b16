import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

export default defineConfig({
  plugins: [
    react(),
    tailwind(),
    VitePWA({
      registerType: "prompt",
      injectRegister: false,
      manifest: {
        name: "Synapse",
        short_name: "Synapse",
        description: "Argue a decision in chat, and keep the record.",
        theme_color: "#5646d6",
        background_color: "#f8f8fb",
        icons: [192, 512].map((size) => ({ src: `/icon-${size}.png`, sizes: `${size}x${size}`, type: "image/png" })),
      },
      workbox: {
        globPatterns: ["**/*.{html,js,css,wasm,svg}", "**/inter-latin-wght-*.woff2"],
        maximumFileSizeToCacheInBytes: 16 << 20,
        navigateFallbackAllowlist: [/^\/(\?|$)/, /^\/r\//, /^\/(log|team)(\?|$)/, /^\/d\//],
        clientsClaim: true,
        inlineWorkboxRuntime: true,
      },
    }),
  ],
  worker: { format: "es" },
  build: {
    outDir: "build/app",
    // Keeps light-dark() as it is written.
    target: ["chrome123", "firefox128", "safari17.5"],
    // The Content-Security-Policy allows no data: scripts or fonts.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.txt" },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1200,
  },
});
