// As much of the library as is used, so that no more of it is fetched.
export { strToU8, unzipSync, zipSync } from 'fflate';
